package proc

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// macOS has no signal for the death of a parent.
func endWithParent(*syscall.SysProcAttr) {}

func sessionMembers(session int) []int {
	const zombie = 5 // SZOMB in sys/proc.h
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var members []int
	for i := range processes {
		pid := int(processes[i].Proc.P_pid)
		if sid, err := unix.Getsid(pid); err == nil && sid == session && processes[i].Proc.P_stat != zombie {
			members = append(members, pid)
		}
	}
	return members
}
