//go:build unix

package runner

import (
	"os/exec"
	"syscall"
)

// detach moves a child out of its parent's process group, as mpirun does.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
