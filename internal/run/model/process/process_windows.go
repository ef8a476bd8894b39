package process

import (
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A group is a job object. Windows ends its processes when it is closed, and
// so also when opgen is killed.
type group struct{ job windows.Handle }

// resume is the only call that resumes a process without a thread's handle.
var resume = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func attributes(cmd *exec.Cmd) *syscall.SysProcAttr {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	return cmd.SysProcAttr
}

// start holds the program back until it is in the job, so that no child escapes.
func start(cmd *exec.Cmd) (group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return group{}, err
	}
	g := group{job}
	attributes(cmd).CreationFlags = windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP
	if err = cmd.Start(); err == nil {
		if err = g.adopt(cmd.Process.Pid); err != nil {
			cmd.Process.Kill()
			cmd.Wait()
		}
	}
	if err != nil {
		g.release()
	}
	return g, err
}

func (g group) adopt(pid int) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	if err := windows.AssignProcessToJobObject(g.job, process); err != nil {
		return err
	}
	if status, _, _ := resume.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

func (g group) end(<-chan struct{}) { windows.TerminateJobObject(g.job, 1) }

func (g group) release() { windows.CloseHandle(g.job) }

// Pass hands a file to a command that is yet to start, and returns the number
// by which the program can open it with [os.NewFile].
func Pass(cmd *exec.Cmd, file *os.File) (uintptr, error) {
	a := attributes(cmd)
	a.AdditionalInheritedHandles = append(a.AdditionalInheritedHandles, syscall.Handle(file.Fd()))
	return file.Fd(), windows.SetHandleInformation(windows.Handle(file.Fd()), windows.HANDLE_FLAG_INHERIT, windows.HANDLE_FLAG_INHERIT)
}
