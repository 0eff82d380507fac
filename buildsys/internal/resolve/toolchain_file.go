package resolve

import (
	"cmp"
	"path/filepath"

	"github.com/crosswright/crosswright/buildsys/internal/variant"
	"github.com/crosswright/crosswright/internal/files"
	"github.com/crosswright/crosswright/internal/problem"
)

func (s *setup) useToolchainFile() error {
	path := s.Flags.Value("toolchain_file")
	if path == "" {
		return nil
	}
	if !files.IsFile(path) {
		return problem.New(problem.Usage, "there is no toolchain file %s", path).WithFrom("--toolchain_file")
	}
	s.own("CMAKE_TOOLCHAIN_FILE", filepath.ToSlash(path))
	return nil
}

// useVcpkg makes vcpkg's toolchain file the one that CMake loads; it then loads ours.
func (s *setup) useVcpkg() error {
	if !s.Flags.Has("use_vcpkg") {
		return nil
	}
	script, err := s.findVcpkg()
	if err != nil {
		return err
	}
	if other := cmp.Or(s.Define("CMAKE_TOOLCHAIN_FILE"), s.preset.ToolchainFile); other != "" && filepath.Base(other) != "vcpkg.cmake" {
		s.own("VCPKG_CHAINLOAD_TOOLCHAIN_FILE", other)
	}
	s.put(variant.Define{Name: "CMAKE_TOOLCHAIN_FILE", Value: filepath.ToSlash(script)})
	if s.Platform.Name != s.Host.Platform() {
		arch := cmp.Or(map[string]string{"armv7": "arm"}[s.Platform.Arch], s.Platform.Arch)
		system := cmp.Or(map[string]string{"macos": "osx"}[s.Platform.OS], s.Platform.OS)
		if system == "windows" && !s.usesMSVC() {
			system = "mingw-static"
		}
		s.own("VCPKG_TARGET_TRIPLET", arch+"-"+system)
	}
	return nil
}

func (s *setup) findVcpkg() (string, error) {
	variables := []string{"VCPKG_ROOT", "VCPKG_INSTALLATION_ROOT"}
	s.watchEnv = append(s.watchEnv, variables...)
	root, from := "", "PATH"
	for _, name := range variables {
		if root == "" && s.Host.Getenv(name) != "" {
			root, from = s.Host.Getenv(name), name
		}
	}
	if root == "" {
		program, err := filepath.EvalSymlinks(s.program("vcpkg"))
		if err != nil || !filepath.IsAbs(program) {
			return "", problem.New(problem.Tool, "vcpkg was not found").WithFrom("--use_vcpkg").WithFix("set VCPKG_ROOT to its folder")
		}
		root = filepath.Dir(program)
	}
	script := filepath.Join(root, "scripts", "buildsystems", "vcpkg.cmake")
	if !files.IsFile(script) {
		return "", problem.New(problem.Tool, "%s is not a vcpkg folder", root).WithFrom("%s", from).WithFound("no %s", script).
			WithFix("set VCPKG_ROOT to a clone of vcpkg")
	}
	s.watch = append(s.watch, script)
	s.Notes = append(s.Notes, "vcpkg: "+root+" (from "+from+")")
	return script, nil
}
