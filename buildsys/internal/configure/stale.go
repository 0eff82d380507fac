package configure

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crosswright/crosswright/buildsys/internal/cmake"
	"github.com/crosswright/crosswright/buildsys/internal/tree"
	"github.com/crosswright/crosswright/buildsys/internal/variant"
	"github.com/crosswright/crosswright/internal/files"
	"github.com/crosswright/crosswright/internal/problem"
	"github.com/crosswright/crosswright/internal/proc"
)

// staleness says why a fresh configure might give another cache, or "".
func staleness(v *variant.Variant, c proc.Command) string {
	state := v.State
	if state == nil || v.Tree.IsUnfinished() {
		return "the last try did not succeed"
	}
	for _, name := range variant.CompilerEnv() {
		if v.Host.Getenv(name) != state.Env[name] {
			return name + " changed"
		}
	}
	if name := variant.ChangedEnv(v.Host, state.ReadEnv); name != "" && !v.Kept {
		return name + " changed"
	}
	if !slices.Equal(c.Argv, state.Argv) || !slices.Equal(v.TreeFlags().Args(), state.Flags.Args()) {
		return "the arguments changed"
	}
	for _, stamps := range []files.Stamps{state.Compilers, state.Inputs} {
		if path := stamps.Changed(); path != "" {
			return files.Shorten(v.Project.Dir, path) + " changed"
		}
	}
	for _, path := range state.Found {
		if _, err := os.Stat(path); err != nil {
			return files.Shorten(v.Project.Dir, path) + " is gone"
		}
	}
	if digest(v) != state.Digest {
		return "the tools changed"
	}
	return ""
}

func digest(v *variant.Variant) string {
	var tools []string
	for _, tool := range v.Toolchain.Tools {
		tools = append(tools, tool.Path, tool.Version)
	}
	return variant.Digest(hook(v), strings.Join(slices.Concat(v.Env, v.Compilers, tools), "\n"), nilIfEmpty(v.Toolchain.Files), nilIfEmpty(v.Toolchain.Links))
}

// An empty map comes back from the tree's cached setup as nil.
func nilIfEmpty(m map[string]string) map[string]string {
	if len(m) == 0 {
		return nil
	}
	return m
}

func shortTree(v *variant.Variant) string { return files.Shorten(v.Project.Dir, v.Tree.Dir) }

// record writes down all that the cache depends on.
func record(v *variant.Variant, c proc.Command, cache cmake.Cache, unread []problem.Problem) error {
	replies, err := cmake.ReadReplies(v.Tree.Dir)
	if err != nil {
		return err
	}
	inputs, err := replies.Inputs()
	if err != nil {
		return err
	}
	compilers, err := replies.Compilers()
	if err != nil {
		return err
	}
	state := tree.State{
		Flags: v.TreeFlags(), Env: map[string]string{}, Generator: v.Generator, Argv: c.Argv, Digest: digest(v),
		ReadEnv: variant.DigestEnv(v.Host, environmentReadBy(inputs)), Compilers: files.Stamps{}, Found: foundPaths(v, cache), Warnings: unread,
	}
	if v.Flags.Has("preset") {
		preset, _ := cmake.ReadPreset(v.Host, v.Project.Root, v.Flags.Value("preset")) // CMake has just read it
		inputs = append(inputs, preset.Files...)
	}
	for _, generated := range []string{cmake.CacheFile, "build.ninja", filepath.Join("CMakeFiles", "rules.ninja"), "Makefile"} {
		inputs = append(inputs, filepath.Join(v.Tree.Dir, generated))
	}
	state.Inputs = files.Stamp(append(inputs, v.CMake, v.HookPath())...)
	for _, compiler := range compilers {
		maps.Copy(state.Compilers, files.Stamp(compiler.Path))
	}
	for _, name := range slices.Concat(variant.CompilerEnv(), v.Toolchain.WatchEnv) {
		if name != "PATH" {
			state.Env[name] = v.Host.Getenv(name)
		}
	}
	return v.Tree.SaveState(state)
}

// environmentReadBy lists the variables that CMake code reads by name, or that
// steer its find_package calls.
func environmentReadBy(inputs []string) []string {
	reads := regexp.MustCompile(`\bENV[{ ]\s*([A-Za-z_]\w*)|(?i:find_package)\s*\(\s*(\w+)`)
	var names []string
	for _, path := range inputs {
		code, _ := os.ReadFile(path)
		for _, match := range reads.FindAllSubmatch(code, -1) {
			if name := string(match[2]); name != "" {
				names = append(names, name+"_ROOT", strings.ToUpper(name)+"_ROOT", name+"_DIR")
			} else {
				names = append(names, string(match[1]))
			}
		}
	}
	// These differ between two ways of starting the same build.
	return slices.DeleteFunc(names, func(name string) bool { return name == "PATH" || name == "PWD" || name == "MAKEFLAGS" })
}

// foundPaths lists what must still exist for the tree to build.
func foundPaths(v *variant.Variant, cache cmake.Cache) []string {
	paths := []string{filepath.Join(v.Tree.Dir, ".cmake", "api", "v1", "reply")}
	for name, entry := range cache {
		if (entry.Type == "PATH" || entry.Type == "FILEPATH") && filepath.IsAbs(entry.Value) && !strings.Contains(name, "INSTALL") {
			paths = append(paths, entry.Value)
		}
	}
	for link := range v.Toolchain.Links {
		paths = append(paths, link)
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(paths))), func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}
