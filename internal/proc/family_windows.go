package proc

import (
	"errors"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// family is a command and all that it started: a job object, which Windows
// also ends when this process dies.
type family struct {
	job, process windows.Handle
	leader       uint32
}

func start(cmd *exec.Cmd, _ bool) (*family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	f := &family{job: job}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	if err := errors.Join(f.limit(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE), cmd.Start()); err != nil {
		f.release()
		return nil, err
	}
	f.leader = uint32(cmd.Process.Pid)
	// These fail only for a command that has already ended.
	f.process, _ = windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.SYNCHRONIZE, false, f.leader)
	_ = windows.AssignProcessToJobObject(job, f.process)
	return f, nil
}

func (f *family) limit(flags uint32) error {
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	info.BasicLimitInformation.LimitFlags = flags
	_, err := windows.SetInformationJobObject(f.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	return err
}

// Ctrl-Break is the only console event that can be aimed at one process group.
func (f *family) signal(bool) {
	_ = windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, f.leader)
}

func (f *family) alive() bool {
	event, err := windows.WaitForSingleObject(f.process, 0)
	return err == nil && event == uint32(windows.WAIT_TIMEOUT)
}

func (f *family) kill() { _ = windows.TerminateJobObject(f.job, 1) }

// release lets servers that other builds share (mspdbsrv, sccache) live on.
func (f *family) release() {
	_ = f.limit(0)
	_ = windows.CloseHandle(f.process)
	_ = windows.CloseHandle(f.job)
}

func exitError(program string, exit *exec.ExitError) *ExitError {
	return &ExitError{Program: program, Code: exit.ExitCode()}
}
