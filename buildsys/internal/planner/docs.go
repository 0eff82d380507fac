package planner

import (
	"github.com/crosswright/crosswright/buildsys/internal/compile"
	"github.com/crosswright/crosswright/buildsys/internal/docs/docstage"
	"github.com/crosswright/crosswright/buildsys/internal/plan"
	"github.com/crosswright/crosswright/buildsys/internal/request"
	"github.com/crosswright/crosswright/buildsys/internal/variant"
)

func docSteps(r *request.Request, variants []*variant.Variant) ([]plan.Step, error) {
	return docstage.Steps(r, variants, compile.Targets)
}
