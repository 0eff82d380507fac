package request

import (
	"strconv"

	"github.com/crosswright/crosswright/buildsys/internal/budget"
)

// Jobs is the most jobs that the run may have at once, and whether the user chose that.
func (r *Request) Jobs(machine budget.Machine) (jobs int, chosen bool) {
	fromEnvironment, _ := strconv.Atoi(r.Host.Getenv("CMAKE_BUILD_PARALLEL_LEVEL"))
	if jobs := r.Flags.Int("parallel", fromEnvironment); jobs > 0 {
		return min(jobs, maxJobs), true
	}
	return machine.Jobs(), false
}

// maxJobs is what the smallest pipe holds, as a job server's tokens.
const maxJobs = 4096
