// Package submodules fetches the project's missing git submodules, which is all
// that Crosswright ever downloads. One that is present is left as it is.
package submodules

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crosswright/crosswright/buildsys/internal/plan"
	"github.com/crosswright/crosswright/buildsys/internal/request"
	"github.com/crosswright/crosswright/internal/files"
	"github.com/crosswright/crosswright/internal/problem"
	"github.com/crosswright/crosswright/internal/proc"
)

// Steps has one step if a submodule is missing, and none otherwise.
func Steps(r *request.Request, stdin io.Reader) []plan.Step {
	if r.Stages.Mode == request.Never || r.Flags.Has("skip_submodule_sync") || r.Flags.Has("from") {
		return nil
	}
	dir := r.Project.Dir
	// A source archive keeps .gitmodules, and has no repository to fetch with.
	if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil {
		return nil
	}
	missing := missingUnder(dir)
	if len(missing) == 0 {
		return nil
	}
	c := proc.Command{
		Argv: slices.Concat([]string{"git", "--literal-pathspecs", "submodule", "update", "--init", "--recursive", "--"}, missing),
		Dir:  dir, Stdin: stdin, Interactive: true,
	}
	return []plan.Step{{Name: plan.Submodules, Stage: plan.Submodules, Command: &c, Run: func(ctx context.Context, job *plan.Job) error {
		output, err := proc.Output(ctx, r.Host, c)
		if err != nil {
			return problem.New(problem.ExitCode(err), "cannot fetch the submodules %s: %s", strings.Join(missing, ", "), problem.All(err)[0].Summary).
				WithOutput(output).WithFix("fetch them yourself, or build without them with --skip_submodule_sync")
		}
		job.Summary("fetched %s", strings.Join(missing, ", "))
		return nil
	}}}
}

// missingUnder reads .gitmodules itself, so that a run with nothing to do starts
// no git. Git leaves an empty folder for a submodule that it has not fetched.
func missingUnder(dir string) []string {
	text, _ := files.ReadText(filepath.Join(dir, ".gitmodules"))
	var missing []string
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(line, "=")
		if strings.TrimSpace(key) != "path" {
			continue
		}
		path := strings.Trim(strings.TrimSpace(value), `"`)
		if entries, err := os.ReadDir(filepath.Join(dir, path)); err == nil && len(entries) == 0 {
			missing = append(missing, path)
		}
	}
	return missing
}
