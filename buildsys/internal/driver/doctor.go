package driver

import (
	"context"

	"github.com/crosswright/crosswright/internal/problem"
)

func (s *session) doctor(context.Context) error {
	return problem.New(problem.Tool, "doctor is not supported")
}
