package planner

import (
	"github.com/crosswright/crosswright/buildsys/internal/aar"
	"github.com/crosswright/crosswright/buildsys/internal/plan"
	"github.com/crosswright/crosswright/buildsys/internal/request"
	"github.com/crosswright/crosswright/buildsys/internal/variant"
)

func aarSteps(r *request.Request, variants []*variant.Variant) ([]plan.Step, error) {
	return aar.Steps(r, variants)
}
