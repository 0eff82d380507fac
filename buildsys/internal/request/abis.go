package request

import (
	"github.com/crosswright/crosswright/buildsys/internal/flags"
	"github.com/crosswright/crosswright/internal/problem"
)

// everyABI adds what the android command implies to a command line: a --platform
// for each ABI, and the flags that the manifest or a settings file give them.
func (r *Request) everyABI(flags.Set) (flags.Set, error) {
	return nil, problem.New(problem.Tool, "the android command is not supported")
}
