package toolchains

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crosswright/crosswright/internal/problem"
)

// The lists through which a project's own find_* calls reach an SDK.
const (
	prefixPath  = "CMAKE_PREFIX_PATH"
	includePath = "CMAKE_INCLUDE_PATH"
	libraryPath = "CMAKE_LIBRARY_PATH"
)

// searchIn makes find_path and find_library look in an SDK's folders first.
// The system's own folders are searched anyway, and naming them would put all
// else that they hold ahead of the user's choices.
func (r *resolver) searchIn(include, library string) {
	root := filepath.Dir(include)
	switch {
	case r.isSystemDir(include) && r.target.Name == r.Host.Platform():
	case filepath.Base(include) == "include" && library == filepath.Join(root, "lib") && !r.isSystemDir(include):
		r.searched[prefixPath] = append(r.searched[prefixPath], root)
	default:
		r.searched[includePath] = append(r.searched[includePath], include)
		r.searched[libraryPath] = append(r.searched[libraryPath], library)
	}
}

func (r *resolver) isSystemDir(dir string) bool {
	return slices.ContainsFunc([]string{dir, filepath.Dir(dir)}, func(dir string) bool {
		return dir == filepath.FromSlash("/usr/include") || dir == filepath.FromSlash("/usr/lib") || dir == filepath.FromSlash("/usr/lib64")
	})
}

// loadFrom lets built programs find an SDK's shared libraries.
func (r *resolver) loadFrom(dir string) {
	if dir != "" && !r.isSystemDir(dir) && !slices.Contains(r.result.LibraryDirs, dir) {
		r.result.LibraryDirs = append(r.result.LibraryDirs, dir)
	}
}

// handOverSearchPaths puts the SDKs' folders before the user's own, and
// finishes the toolchain file, whose search roots must hold them too.
func (r *resolver) handOverSearchPaths() error {
	var errs []error
	var roots []string
	for _, name := range []string{prefixPath, includePath, libraryPath} {
		dirs := r.searched[name]
		for _, dir := range dirs {
			if strings.Contains(dir, ";") {
				errs = append(errs, problem.New(problem.Tool, "CMake cannot search %s, since it takes ';' for a separator", dir).
					WithFix("rename the folder, or name it through a link that has no ';' in its path"))
			}
		}
		roots = append(roots, dirs...)
		if given := r.request.Defines[name]; len(dirs) > 0 {
			r.define(name, strings.TrimSuffix(strings.Join(dirs, ";")+";"+given, ";"))
		}
	}
	switch {
	case r.target.OS == "android" && len(roots) > 0:
		// The NDK's toolchain file appends to it.
		r.define("CMAKE_FIND_ROOT_PATH", strings.TrimSuffix(strings.Join(roots, ";")+";"+r.request.Defines["CMAKE_FIND_ROOT_PATH"], ";"))
	case len(r.script) > 0 || r.own != nil && len(roots) > 0:
		r.writeToolchainFile(roots)
	}
	if len(r.result.Emulator) > 0 && r.target.OS == "windows" {
		// The build itself runs programs: generators, and GoogleTest's discovery.
		r.result.Env = append(r.result.Env, r.result.RunEnvironment(r.Host)...)
		r.Getenv("WINEPATH")
	}
	return errors.Join(errs...)
}
