package buildsys

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/crosswright/crosswright/internal/problem"
)

// stopOnSignals returns a context whose cause, when it ends, has the exit code.
func stopOnSignals(parent context.Context) (context.Context, func()) {
	ctx, stop := context.WithCancelCause(context.WithoutCancel(parent))
	signals := make(chan os.Signal, 4)
	// With SIGPIPE caught, a closed output pipe is a failed write, and not the end of the build.
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	interrupted := problem.New(problem.Interrupted, "interrupted")
	go func() {
		for ctx.Err() == nil {
			select {
			case received := <-signals:
				if received == os.Interrupt {
					stop(interrupted)
				} else if received != syscall.SIGPIPE {
					stop(problem.New(problem.Terminated, "terminated"))
				}
			case <-parent.Done():
				if cause, ok := errors.AsType[*problem.Problem](context.Cause(parent)); ok {
					stop(cause)
				}
				stop(interrupted)
			case <-ctx.Done():
			}
		}
	}()
	return ctx, func() {
		stop(nil)
		signal.Stop(signals)
	}
}
