package planner

import (
	"github.com/crosswright/crosswright/buildsys/internal/plan"
	"github.com/crosswright/crosswright/buildsys/internal/request"
	"github.com/crosswright/crosswright/buildsys/internal/variant"
	"github.com/crosswright/crosswright/internal/problem"
)

func packageSteps(*request.Request, []*variant.Variant) ([]plan.Step, error) {
	return nil, problem.New(problem.Tool, "packaging is not supported")
}
