package planner

import (
	"context"

	"github.com/crosswright/crosswright/buildsys/internal/aar"
	"github.com/crosswright/crosswright/buildsys/internal/java"
	"github.com/crosswright/crosswright/buildsys/internal/plan"
	"github.com/crosswright/crosswright/buildsys/internal/request"
	"github.com/crosswright/crosswright/buildsys/internal/tests"
	"github.com/crosswright/crosswright/buildsys/internal/tests/teststage"
	"github.com/crosswright/crosswright/buildsys/internal/variant"
)

func testSteps(r *request.Request, variants []*variant.Variant) ([]plan.Step, error) {
	return teststage.Steps(r, variants, teststage.Sources{Extra: javaTests, Device: aar.OpenDevice})
}

func javaTests(ctx context.Context, job *plan.Job, v *variant.Variant) ([]tests.Extra, error) {
	classes, err := java.Tests(ctx, job, v)
	extra := make([]tests.Extra, len(classes))
	for i, class := range classes {
		extra[i] = tests.Extra{Name: class.Name, Argv: class.Argv, Env: class.Env, Dir: class.Dir, Labels: []string{"java"}}
	}
	return extra, err
}
