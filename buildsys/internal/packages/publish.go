package packages

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/crosswright/crosswright/buildsys/internal/packages/dist"
	"github.com/crosswright/crosswright/buildsys/internal/packages/release"
	"github.com/crosswright/crosswright/buildsys/internal/plan"
	"github.com/crosswright/crosswright/buildsys/internal/request"
	"github.com/crosswright/crosswright/buildsys/internal/variant"
)

// Folder is where a variant's packages go.
func Folder(v *variant.Variant) (folder dist.Folder, err error) {
	folder = dist.Folder{Dir: cmp.Or(v.Flags.Value("dist_dir"), filepath.Join(v.Project.Dir, "dist")), Strict: v.Flags.Has("strict")}
	folder.Time, err = release.Time(v.Host)
	return folder, err
}

// Publish audits, writes and reports a package that another stage has laid out from the variant.
func Publish(ctx context.Context, job *plan.Job, r *request.Request, v *variant.Variant, p dist.Package) (dist.Result, error) {
	folder, err := Folder(v)
	if err == nil {
		p.Tools, err = toolsOf(v)
	}
	if err != nil {
		return dist.Result{}, err
	}
	result, err := folder.Publish(ctx, p)
	return result, report(job, r, result, err)
}
