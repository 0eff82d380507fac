// Package compile owns the build step: it runs the tree's build tool within the
// run's budget, and says what came of it.
package compile

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/crosswright/crosswright/buildsys/internal/diagnose"
	"github.com/crosswright/crosswright/buildsys/internal/plan"
	"github.com/crosswright/crosswright/buildsys/internal/request"
	"github.com/crosswright/crosswright/buildsys/internal/variant"
	"github.com/crosswright/crosswright/internal/problem"
	"github.com/crosswright/crosswright/internal/suggest"
)

// Steps has a build step for each variant.
func Steps(r *request.Request, variants []*variant.Variant) ([]plan.Step, error) {
	var steps []plan.Step
	for _, v := range variants {
		if err := errors.Join(checkRemoteCache(v), checkDistcc(v)); err != nil {
			return nil, err
		}
		step, targets := v.Step(plan.Build, ""), v.Flags.Values("targets")
		if v.Uses("cuda") {
			// Each tree's CUDA pool is sized for all of the machine's memory.
			step.Turn = "cuda"
		}
		if r.Flags.Has("dry_run") {
			jobs, _ := r.Jobs()
			c := toolOf(v).command(v, targets, (jobs+len(variants)-1)/len(variants))
			step.Command = &c
		}
		step.Run = func(ctx context.Context, job *plan.Job) error {
			made, err := build(ctx, job, v, targets)
			switch {
			case err != nil:
			case made == 0:
				job.UpToDate()
			default:
				job.Summary("%d of %d steps", made, made)
			}
			return err
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// CleanSteps has a step for each variant that removes what its build compiled.
func CleanSteps(_ *request.Request, variants []*variant.Variant) ([]plan.Step, error) {
	var steps []plan.Step
	for _, v := range variants {
		step, c := v.Step(plan.Clean, ""), toolOf(v).command(v, []string{"clean"}, 1)
		step.Command = &c
		step.Run = func(ctx context.Context, job *plan.Job) error {
			job.Summary("removed what the build compiled")
			a := newAttempt(job, v, []string{"clean"})
			a.limit = 1
			log, err := a.run(ctx)
			return failure(job, v, log, err)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// Targets builds some targets as part of another step.
func Targets(ctx context.Context, job *plan.Job, v *variant.Variant, targets []string) error {
	defer job.Slots.Shrink(1)
	_, err := build(ctx, job, v, targets)
	return err
}

// build returns how many things it made.
func build(ctx context.Context, job *plan.Job, v *variant.Variant, targets []string) (int, error) {
	a := newAttempt(job, v, targets)
	reportHits, timeline := watchCache(ctx, v), openTimeline(v)
	if err := a.askDistcc(ctx); err != nil {
		return 0, err
	}
	made := 0
	for {
		began := time.Now()
		log, err := a.run(ctx)
		made += timeline.emit(job, began, log.Actions)
		killed := err != nil && ctx.Err() == nil && !errors.Is(err, errMoreSlots) && log.WasKilled()
		switch {
		case errors.Is(err, errMoreSlots):
			showRemarks(job, log)
		case err != nil && ctx.Err() == nil && !a.alone && log.RefusedJobServer():
			a.alone = true
		case killed && a.jobs > 1:
			a.limit, a.remote = a.jobs/2, 0
			job.Warn(problem.New(0, "a compiler was killed, most likely for lack of memory; going on with %d of %d jobs", a.limit, a.jobs).
				WithFix("start with --parallel %d", a.limit))
		case killed:
			p := problem.All(failure(job, v, log, err))[0]
			return made, p.WithFound("the compiler was killed, most likely for lack of memory, even with one job; this machine has %s", v.Machine).
				WithFix("give the build more memory or swap; for CUDA, use fewer --nvcc_threads or architectures")
		case err != nil:
			return made, failure(job, v, log, err)
		default:
			showRemarks(job, log)
			reportHits(job, made)
			return made, inspectOutputs(v, made)
		}
	}
}

func showRemarks(job *plan.Job, log *diagnose.BuildLog) {
	const most = 100
	lines := reportUndistributed(job, log.Remarks())
	if len(lines) > most {
		lines = append(lines[:most:most], fmt.Sprintf("(the rest is in %s)", job.LogPath()))
	}
	if len(lines) > 0 {
		job.Show(strings.Join(lines, "\n"))
	}
}

func failure(job *plan.Job, v *variant.Variant, log *diagnose.BuildLog, err error) error {
	if _, isProblem := errors.AsType[*problem.Problem](err); err == nil || isProblem {
		return err
	}
	p := log.Failure(v.Tree.Dir, err)
	p.Log = job.LogPath()
	unknown := regexp.MustCompile("unknown target '([^']+)'|No rule to make target [`']([^']+)'\\.").FindStringSubmatch(p.Output)
	if unknown == nil {
		return p
	}
	name := unknown[1] + unknown[2]
	p = problem.New(problem.Usage, "the project has no target %s", name)
	if model, err := v.Model(); err == nil {
		if nearest := suggest.Nearest(name, model.Names()); nearest != "" {
			p.Summary += "; did you mean " + nearest + "?"
		} else {
			names := model.Names()
			p.WithFound("%s", strings.Join(names[:min(len(names), 30)], ", "))
		}
	}
	return p
}
