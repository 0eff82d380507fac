package buildsys_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/crosswright/crosswright/internal/release"
	"github.com/crosswright/crosswright/internal/testtools"
)

// layerOf gives a package's row in docs/architecture.md, from the top, or -1.
func layerOf(path string) int {
	layers := []string{
		"driver scaffold cmd",
		"planner resolve",
		"submodules configure java compile tests docs packages aar audit",
		"request project variant tree",
		"plan schedule budget event report",
		"flags manifest when options cmake diagnose cpu",
	}
	inner, isInner := strings.CutPrefix(path, "buildsys/internal/")
	switch name, _, _ := strings.Cut(inner, "/"); {
	case strings.HasPrefix(path, "internal/"):
		return len(layers) + 1
	case !isInner:
		return 0
	case inner == "tests/cpu":
		return len(layers)
	default:
		if i := slices.IndexFunc(layers, func(layer string) bool { return slices.Contains(strings.Fields(layer), name) }); i >= 0 {
			return i + 1
		}
	}
	return -1
}

func TestImportsPointDown(t *testing.T) {
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	list.Dir = testtools.Repo()
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	startsProcesses := []string{"internal/proc", "internal/testtools", "internal/scripttest", "internal/standin"}
	running := layerOf("buildsys/internal/schedule")
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		from := strings.TrimPrefix(paths[0], release.Module+"/")
		if layerOf(from) < 0 {
			t.Errorf("%s is in no layer", from)
		}
		for _, path := range paths[1:] {
			to, isOurs := strings.CutPrefix(path, release.Module+"/")
			if isOurs && layerOf(to) < layerOf(from) || layerOf(from) == running && to == "buildsys/internal/cmake" ||
				path == "os/exec" && !slices.Contains(startsProcesses, from) {
				t.Errorf("%s must not import %s", from, to)
			}
		}
	}
}
