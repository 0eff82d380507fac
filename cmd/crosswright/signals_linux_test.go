package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/crosswright/crosswright/internal/files"
)

// slowProject's build starts a job that notes a signal, and has a child that ignores them.
func slowProject(t *testing.T) *checkout {
	c := emptyCheckout(t)
	c.write("CMakeLists.txt", `cmake_minimum_required(VERSION 3.21)
project(slow NONE)
add_custom_target(slow ALL COMMAND sh job.sh WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}")`)
	c.write("job.sh", `[ -e finish ] && exit
trap ': > signalled' INT TERM
(trap '' INT TERM; touch started; until [ -e finish ]; do sleep 0.05; done) &
wait`)
	return c
}

func (c *checkout) waitForFile(name string) {
	c.Helper()
	c.waitFor(name, func() bool { return files.IsFile(c.path(name)) })
}

// processes lists those that work in the checkout.
func (c *checkout) processes() []int {
	var pids []int
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if dir, err := os.Readlink(link); err == nil && files.Within(c.dir, dir) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(link)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestSignalsReachEveryChildAndLeaveNone(t *testing.T) {
	for signal, code := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			c := slowProject(t)
			run := c.start("crosswright", "build")
			c.waitForFile("started")
			c.must(run.Process.Signal(signal))
			if got := run.code(); got != code || !files.IsFile(c.path("signalled")) {
				t.Errorf("exit code %d, want %d; the job was told: %v\n%s", got, code, files.IsFile(c.path("signalled")), run.text())
			}
			if left := c.processes(); len(left) > 0 {
				t.Errorf("still running: %v", left)
			}
		})
	}
}

func TestASecondRunSaysWhatItWaitsFor(t *testing.T) {
	t.Parallel()
	c := slowProject(t)
	first := c.start("crosswright", "build")
	c.waitForFile("started")
	second := c.start("crosswright", "build")
	c.waitFor("the second run's note", func() bool { return strings.Contains(second.text(), "waiting for build/linux-x64/Debug") })
	c.says(second.text(), "crosswright build, process ")
	c.write("finish", "")
	if first.code() != 0 || second.code() != 0 {
		t.Errorf("first:\n%s\nsecond:\n%s", first.text(), second.text())
	}
}
