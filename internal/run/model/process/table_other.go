//go:build unix && !linux

package process

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
)

func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func members() (table []member) {
	text, _ := exec.Command("ps", "-A", "-o", "pid=", "-o", "ppid=").Output()
	for line := range strings.Lines(string(text)) {
		var m member
		if _, err := fmt.Sscan(line, &m.pid, &m.parent); err == nil {
			m.session, _ = syscall.Getsid(m.pid)
			table = append(table, m)
		}
	}
	return table
}
