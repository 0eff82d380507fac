package planner

import (
	"github.com/crosswright/crosswright/buildsys/internal/java"
	"github.com/crosswright/crosswright/buildsys/internal/plan"
	"github.com/crosswright/crosswright/buildsys/internal/request"
	"github.com/crosswright/crosswright/buildsys/internal/variant"
)

func javaSteps(r *request.Request, variants []*variant.Variant) ([]plan.Step, error) {
	return java.Steps(r, variants)
}
