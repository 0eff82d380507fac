// Package packages is the package stage: it plans which builds go into which
// packages, and runs staging, the formats and dist as steps.
package packages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crosswright/crosswright/buildsys/internal/flags"
	"github.com/crosswright/crosswright/buildsys/internal/packages/dist"
	"github.com/crosswright/crosswright/buildsys/internal/packages/release"
	"github.com/crosswright/crosswright/buildsys/internal/packages/staging"
	"github.com/crosswright/crosswright/buildsys/internal/plan"
	"github.com/crosswright/crosswright/buildsys/internal/request"
	"github.com/crosswright/crosswright/buildsys/internal/variant"
	"github.com/crosswright/crosswright/internal/files"
	"github.com/crosswright/crosswright/internal/problem"
)

// source is a build that goes into packages: a variant of this run, or a part from --from.
type source struct {
	// Description lacks what only a configured tree can tell, until part is set.
	staging.Description
	label   string
	flags   flags.Set
	variant *variant.Variant // nil for a part from --from
	step    plan.Step        // leaves part ready to pack
	part    *staging.Part
}

// Steps plans the packages of the variants, or with none those of the parts that --from names.
func Steps(r *request.Request, variants []*variant.Variant) ([]plan.Step, error) {
	sources, err := gather(r, variants)
	if err != nil {
		return nil, err
	}
	var steps []plan.Step
	for _, s := range sources {
		steps = append(steps, s.step)
	}
	faults := []error{checkSources(r, sources)}
	packed := slices.DeleteFunc(slices.Clone(sources), func(s *source) bool { return s.flags.Has("stage_only") })
	made := map[*source][]string{}
	for _, f := range formats() {
		for _, b := range bundles(f, packed) {
			faults = append(faults, b.checkPlatforms(r))
			step := b.step(r)
			for _, s := range b.sources {
				made[s] = append(made[s], step.Name)
			}
			steps = append(steps, step)
		}
	}
	// Symbols are of no use without their package, so they wait for it.
	for _, b := range bundles(symbolsFormat(), slices.DeleteFunc(packed, func(s *source) bool { return made[s] == nil })) {
		step := b.step(r)
		step.Needs = append(step.Needs, made[b.sources[0]]...)
		steps = append(steps, step)
	}
	_, err = release.Time(r.Host)
	return steps, distinct(append(faults, err)...)
}

func gather(r *request.Request, variants []*variant.Variant) ([]*source, error) {
	if r.Flags.Has("from") {
		if len(variants) > 0 || r.Flags.Has("stage_only") {
			return nil, problem.New(problem.Usage, "--from packs what was staged earlier, and builds and stages nothing").
				WithFix("run crosswright package --from DIR by itself")
		}
		return stagedSources(r)
	}
	var sources []*source
	var faults []error
	for _, v := range variants {
		s, err := builtSource(r, v)
		sources, faults = append(sources, s), append(faults, err)
	}
	return sources, distinct(faults...)
}

// chosenFormats is --format, else the fallback, with what build.py's flags add.
// In build.py's own form those flags are all that is asked for.
func chosenFormats(r *request.Request, set flags.Set, fallback []string) []string {
	var chosen []string
	switch {
	case set.Has("format"):
		chosen = set.Values("format")
	case r.Command == "package" || r.Command == "ci":
		if chosen = slices.Clone(fallback); len(chosen) == 0 {
			chosen = []string{"archive"}
		}
	}
	for _, name := range []string{"nuget", "wheel"} {
		if set.Has("build_" + name) {
			chosen = append(chosen, name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(chosen)))
}

func (b bundle) step(r *request.Request) plan.Step {
	step := plan.Step{Stage: plan.Package, Title: b.format.name, Variant: b.sources[0].label}
	var labels []string
	for _, s := range b.sources {
		labels, step.Needs = append(labels, s.label), append(step.Needs, s.step.Name)
	}
	if len(labels) > 1 {
		step.Variant, step.Covers = strings.Join(labels, ", "), labels
	}
	step.Name = "package " + b.format.name + " " + step.Variant
	// Packing uses every core, and holds the folder's lock.
	step.Turn = "dist"
	step.Run = func(ctx context.Context, job *plan.Job) error { return b.run(ctx, job, r) }
	return step
}

func (b bundle) run(ctx context.Context, job *plan.Job, r *request.Request) error {
	c := contents{flags: b.sources[0].flags}
	for _, s := range b.sources {
		c.parts = append(c.parts, s.part)
	}
	if err := errors.Join(checkOneRelease(c.parts), warn(job, c.flags, b.displaced...)); err != nil {
		return err
	}
	p, err := b.format.layOut(job, c)
	if err != nil {
		return err
	}
	if len(p.Entries) == 0 {
		job.Summary("none to keep")
		return nil
	}
	folder := dist.Folder{Dir: cmp.Or(c.flags.Value("dist_dir"), filepath.Join(r.Project.Dir, "dist")), Strict: c.flags.Has("strict")}
	if folder.Time, err = release.Time(r.Host); err != nil {
		return err
	}
	result, err := folder.Publish(ctx, p)
	if err = report(job, r, result, err); err != nil || b.format.after == nil {
		return err
	}
	return b.format.after(ctx, job, c, folder, result)
}

// report prints the package's path as the step's result, or the audit's table if that failed.
func report(job *plan.Job, r *request.Request, result dist.Result, err error) error {
	if problem.ExitCode(err) == problem.AuditFailed {
		var table strings.Builder
		_ = result.Audit.Table(&table) // a Builder cannot fail
		job.Result(strings.TrimRight(table.String(), "\n"), result.Audit)
		job.Summary("%s was not written", filepath.Base(result.Path))
	}
	if err != nil {
		return err
	}
	summary := fmt.Sprintf("%.1f MB", float64(result.Size)/1e6)
	if result.Size < 1e6 {
		summary = fmt.Sprintf("%d kB", (result.Size+999)/1000)
	}
	if result.Audit != nil {
		summary += ", " + result.Audit.Summary()
		for _, warning := range result.Audit.Warnings() {
			job.Warn(warning)
		}
	}
	if result.UpToDate {
		job.UpToDate()
	} else {
		job.Summary("%s", summary)
	}
	job.Result(files.Shorten(r.Dir, result.Path), result)
	return nil
}

// warn shows warnings, or under --strict returns them as errors.
func warn(job *plan.Job, set flags.Set, warnings ...*problem.Problem) error {
	var faults []error
	for _, warning := range warnings {
		if set.Has("strict") {
			faults = append(faults, warning)
		} else {
			job.Warn(warning)
		}
	}
	return errors.Join(faults...)
}

// distinct joins problems, and says once what several variants have in common.
func distinct(faults ...error) error {
	var kept []error
	for _, p := range problem.All(errors.Join(faults...)) {
		if !slices.ContainsFunc(kept, func(other error) bool { return other.Error() == p.Error() }) {
			kept = append(kept, p)
		}
	}
	return errors.Join(kept...)
}
