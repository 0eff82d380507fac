package planner

import (
	"github.com/crosswright/crosswright/buildsys/internal/packages"
	"github.com/crosswright/crosswright/buildsys/internal/plan"
	"github.com/crosswright/crosswright/buildsys/internal/request"
	"github.com/crosswright/crosswright/buildsys/internal/variant"
)

func packageSteps(r *request.Request, variants []*variant.Variant) ([]plan.Step, error) {
	return packages.Steps(r, variants)
}
