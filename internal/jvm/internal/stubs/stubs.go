// Package stubs holds declarations of the few Android classes that nearly every
// library uses, so that it compiles with no SDK. They are never shipped.
package stubs

import (
	"embed"
	"io/fs"
	"path/filepath"

	"github.com/crosswright/crosswright/internal/files"
)

//go:embed annotations platform
var sources embed.FS

// The sets of stubs.
const (
	Annotations = "annotations" // AndroidX's, which no android.jar has
	Platform    = "platform"    // in place of android.jar
)

// Write puts a set under dir, and returns the root of its sources.
func Write(dir, set string) (string, error) {
	err := fs.WalkDir(sources, set, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := sources.ReadFile(name)
		if err != nil {
			return err
		}
		return files.Write(filepath.Join(dir, filepath.FromSlash(name)), data)
	})
	return filepath.Join(dir, set), err
}
