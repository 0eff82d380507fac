package driver

import (
	"context"

	"github.com/crosswright/crosswright/internal/problem"
)

func (s *session) audit(context.Context) error {
	return problem.New(problem.Tool, "audit is not supported")
}
