// Package scaffold owns the files that crosswright init offers a project.
package scaffold

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/crosswright/crosswright/buildsys/internal/manifest"
	"github.com/crosswright/crosswright/internal/release"
)

var (
	//go:embed crosswright.toml.txt
	manifestText string
	//go:embed magefile.go.txt
	magefileText string
)

// Folder holds the magefile and its Go module. A go.mod in the project's own
// folder would take a vendor folder there for Go's.
const Folder = "magefiles"

// File is one to write, by its path in the project.
type File struct{ Path, Content string }

// Files lists what init writes. Complete says that the module needs no go mod tidy.
func Files() (files []File, complete bool) {
	files = []File{{manifest.FileName, manifestText}, {filepath.Join(Folder, "magefile.go"), magefileText}}
	goMod, goSum := filepath.Join(Folder, "go.mod"), filepath.Join(Folder, "go.sum")
	// A binary built from a checkout has no published version to require, so the module points at that checkout.
	_, thisFile, _, _ := runtime.Caller(0)
	source := filepath.Join(thisFile, "..", "..", "..", "..")
	ownMod, errMod := os.ReadFile(filepath.Join(source, "go.mod"))
	ownSum, errSum := os.ReadFile(filepath.Join(source, "go.sum"))
	if errMod == nil && errSum == nil && !release.IsPublished() {
		module := strings.Replace(string(ownMod), "module "+release.Module, "module magefiles", 1)
		module += fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", release.Module, filepath.ToSlash(source))
		return append(files, File{goMod, module}, File{goSum, string(ownSum)}), true
	}
	module := "module magefiles\n\ngo 1.26.0\n\ntool github.com/magefile/mage\n"
	if release.IsPublished() {
		module += fmt.Sprintf("\nrequire %s %s\n", release.Module, release.Version())
	}
	return append(files, File{goMod, module}), false
}
