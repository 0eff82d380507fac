package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crosswright/crosswright/buildsys/internal/cmake"
	"github.com/crosswright/crosswright/buildsys/internal/request"
	"github.com/crosswright/crosswright/buildsys/internal/variant"
	"github.com/crosswright/crosswright/internal/files"
	"github.com/crosswright/crosswright/internal/problem"
)

// adopt uses a tree that something else configured as it stands, if its cache
// agrees with every flag given.
func adopt(r *request.Request, v *variant.Variant) error {
	conflict, err := foreignConflict(v)
	switch {
	case err != nil:
		return err
	case conflict == "" && (r.Stages.Mode == request.Never || !r.Stages.Docs && !r.Stages.Package):
		v.Foreign = true
		return fromCache(v)
	case conflict != "" && r.Stages.Mode == request.Never:
		return problem.New(problem.Usage, "%s disagrees with the tree %s, which something else configured", conflict, v.Tree.Dir).
			WithFix("add --update to configure it again, or drop the flag")
	}
	return nil
}

func foreignConflict(v *variant.Variant) (string, error) {
	cache, err := v.Tree.Cache()
	if err != nil {
		return "", err
	}
	trial := *v
	s := &setup{Variant: &trial}
	if err := s.collectDefines(); err != nil {
		return "", err
	}
	if home := cache["CMAKE_HOME_DIRECTORY"].Value; !files.Same(home, v.Project.Root) {
		return "the project " + v.Project.Root, nil
	}
	if asked := v.Flags.Value("cmake_generator"); asked != "" && asked != cache["CMAKE_GENERATOR"].Value {
		return "--cmake_generator " + asked, nil
	}
	for _, d := range s.Defines {
		has := cache[d.Name].Value
		agrees := has == d.Value || cmake.IsBoolean(d.Value) && cmake.IsTrue(has) == cmake.IsTrue(d.Value)
		// The manifest's own defines were not given on this command line.
		if !agrees && strings.HasPrefix(d.From, "-") {
			return d.From, nil
		}
	}
	// What these flags do is not a cache value, and the tree must show a trace of it.
	compilerFlags := cache["CMAKE_C_FLAGS"].Value + cache["CMAKE_CXX_FLAGS"].Value
	traces := []struct{ flag, text, trace string }{
		{"enable_address_sanitizer", compilerFlags, "sanitize=address"},
		{"toolchain_file", cache["CMAKE_TOOLCHAIN_FILE"].Value, v.Flags.Value("toolchain_file")},
	}
	if i := slices.IndexFunc(traces, func(t struct{ flag, text, trace string }) bool {
		return v.Flags.Has(t.flag) && !strings.Contains(t.text, t.trace)
	}); i >= 0 {
		return "--" + traces[i].flag, nil
	}
	return "", nil
}

// fromCache takes the tools that the tree itself names.
func fromCache(v *variant.Variant) error {
	cache, err := v.Tree.Cache()
	if err != nil {
		return problem.New(problem.Usage, "there is no configured tree in %s", v.Tree.Dir).WithFix("add --update, which configures it")
	}
	v.CMake, v.Generator = cmp.Or(v.Flags.Value("cmake_path"), cache["CMAKE_COMMAND"].Value), cache["CMAKE_GENERATOR"].Value
	v.CMakeVersion = cache["CMAKE_CACHE_MAJOR_VERSION"].Value + "." + cache["CMAKE_CACHE_MINOR_VERSION"].Value + "." + cache["CMAKE_CACHE_PATCH_VERSION"].Value
	return nil
}
