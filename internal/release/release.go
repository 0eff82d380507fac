// Package release knows which version of Crosswright this is.
package release

import (
	"runtime/debug"
	"sync"
)

// Module is the path that magefiles import from.
const Module = "github.com/crosswright/crosswright"

// stamped is set by the linker in release binaries.
var stamped string

// Stamp is the linker flag that gives a binary its version.
func Stamp(version string) string { return "-X " + Module + "/internal/release.stamped=" + version }

// Version is such as "v1.2.0", or "devel" for a build that Go gave no version.
var Version = sync.OnceValue(func() string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == Module && module.Replace == nil && module.Version != "" && module.Version != "(devel)" {
				return module.Version
			}
		}
	}
	return "devel"
})

// IsPublished reports whether go get can fetch this version: it was stamped for
// a release, or itself fetched as a module.
func IsPublished() bool {
	info, ok := debug.ReadBuildInfo()
	return stamped != "" || ok && info.Main.Path == Module && info.Main.Sum != ""
}
