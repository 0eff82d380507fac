package audit

import (
	"archive/zip"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crosswright/crosswright/buildsys/internal/audit/claim"
	"github.com/crosswright/crosswright/internal/binfile"
	"github.com/crosswright/crosswright/internal/platform"
	"github.com/crosswright/crosswright/internal/problem"
)

// checkWheel applies the rules that come from a wheel's name alone.
func (p *pack) checkWheel() {
	wheel, ok := claim.ParseWheel(p.name)
	if !ok {
		p.report(Error, "layout", "", "name it NAME-VERSION-PYTHON-ABI-PLATFORM.whl", "does not have a wheel's name, so pip refuses it")
		return
	}
	if len(p.claims) == 0 && !slices.Contains(wheel.Platforms, "any") && len(p.binaries) > 0 {
		p.report(Warning, "machine", "", "", "has the tag %s, which is not known here, so its binaries were not held against it", wheel.Platforms[0])
	}
	platforms, modules := map[string]bool{}, map[bool][]*binary{}
	for _, b := range p.binaries {
		if b.Kind == binfile.Shared {
			platforms[b.platform()] = true
		}
		if version := moduleVersion(b.name); version != "" {
			fits := slices.ContainsFunc(wheel.ABIs, func(abi string) bool { return strings.TrimRight(abi, "mudt") == "cp"+version })
			modules[fits] = append(modules[fits], b)
		}
	}
	// A wheel for every platform may carry a library for each of several, and choose.
	if slices.Contains(wheel.Platforms, "any") && len(platforms) == 1 {
		for built := range platforms {
			p.report(Error, "machine", "", "give it a platform tag", "has the tag any, but its libraries are all built for %s", built)
		}
	}
	if len(modules[true]) == 0 && strings.HasPrefix(wheel.ABIs[0], "cp") {
		for _, b := range modules[false] {
			p.report(Error, "version", b.name, "build it with that Python, or correct the tag", "is a module for another Python than the tag's %s", wheel.ABIs[0])
		}
	}
}

// moduleVersion reads "311" from _core.cpython-311-x86_64-linux-gnu.so and _core.cp311-win_amd64.pyd.
func moduleVersion(name string) string {
	for _, marker := range []string{".cpython-", ".cp"} {
		if _, rest, ok := strings.Cut(path.Base(name), marker); ok {
			version, _, _ := strings.Cut(rest, "-")
			if version = strings.TrimRight(version, "mudt"); isVersion(version) {
				return version
			}
		}
	}
	return ""
}

// WheelTag gives the platform tag that the binaries among paths earn: the
// oldest system that has all that they ask of it.
func WheelTag(target platform.Platform, paths []string) (string, error) {
	var images []*binfile.File
	shipped := map[string]bool{}
	for _, file := range paths {
		facts, err := binfile.Open(file)
		if errors.Is(err, binfile.ErrNotBinary) {
			continue
		}
		if err != nil {
			return "", problem.New(problem.AuditFailed, "cannot be read: %v", err).At(file, 0).WithFix(copyAgain)
		}
		for _, image := range facts.Images() {
			if image.Arch == target.Arch && image.Kind != binfile.Object {
				releaseNames(image)
				images, shipped[filepath.Base(file)], shipped[image.SOName] = append(images, image), true, true
			}
		}
	}
	machine := map[string]string{"x64": "x86_64", "x86": "i686", "arm64": "aarch64", "armv7": "armv7l", "riscv64": "riscv64"}[target.Arch]
	switch target.OS {
	case "windows":
		return map[string]string{"x64": "win_amd64", "x86": "win32", "arm64": "win_arm64"}[target.Arch], nil
	case "macos":
		return macTag(target.Arch, images), nil
	case "android":
		level := 21
		for _, image := range images {
			if image.Android != nil {
				level = max(level, image.Android.API)
			}
		}
		return fmt.Sprintf("android_%d_%s", level, strings.ReplaceAll(target.ABI, "-", "_")), nil
	}
	// pip looks for no tag below these on Arm and RISC-V, and no system in use is older.
	glibc := "2.17"
	if target.Arch == "riscv64" {
		glibc = "2.31"
	}
	for _, image := range images {
		if _, libc := systemOf(image); libc == "musl" {
			return "musllinux_1_2_" + machine, nil
		}
		glibc = newerVersion(glibc, oldestGlibc(image, func(library string) bool { return shipped[library] }))
	}
	return "manylinux_" + strings.ReplaceAll(glibc, ".", "_") + "_" + machine, nil
}

func macTag(arch string, images []*binfile.File) string {
	oldest, machine := "10.9", "x86_64"
	if arch == "arm64" {
		oldest, machine = "11.0", "arm64"
	}
	for _, image := range images {
		oldest = newerVersion(oldest, image.MinOS)
	}
	var major, minor int
	_, _ = fmt.Sscanf(oldest, "%d.%d", &major, &minor) // binfile wrote it so
	// From macOS 11, pip knows only tags that end in 0, so 13.3 takes the next one.
	if major >= 11 && minor > 0 {
		major, minor = major+1, 0
	}
	return fmt.Sprintf("macosx_%d_%d_%s", major, minor, machine)
}

// Overlaps warns of wheels with different names that install the same files:
// pip lets the later one overwrite the earlier. Other files are passed over.
func Overlaps(paths []string) []*problem.Problem {
	type installed struct {
		file  string
		wheel claim.Wheel
		names map[string]bool
	}
	var warnings []*problem.Problem
	var earlier []installed
	for _, file := range paths {
		wheel, ok := claim.ParseWheel(filepath.Base(file))
		if !ok || filepath.Ext(file) != ".whl" {
			continue
		}
		this := installed{file, wheel, installedNames(file)}
		for _, other := range earlier {
			var shared []string
			for name := range this.names {
				if other.names[name] {
					shared = append(shared, name)
				}
			}
			if len(shared) > 0 && other.wheel.Distribution != wheel.Distribution && sameMachines(other.wheel, wheel) {
				slices.Sort(shared)
				warnings = append(warnings, problem.New(problem.AuditFailed, "installs the same files as %s, so with both installed the later overwrites the earlier", filepath.Base(other.file)).
					At(file, 0).WithFound("%s", printable(someOf(shared))).
					WithFix("tell users to uninstall one before they install the other, or give one of them only files of its own"))
			}
		}
		earlier = append(earlier, this)
	}
	return warnings
}

// sameMachines reports whether one machine could install both wheels.
func sameMachines(a, b claim.Wheel) bool {
	left, right := claim.FromTag(a.Platforms[0]), claim.FromTag(b.Platforms[0])
	return len(left) == 0 || len(right) == 0 || slices.ContainsFunc(left, func(x claim.Claim) bool {
		return slices.ContainsFunc(right, func(y claim.Claim) bool { return x.Platform() == y.Platform() })
	})
}

func installedNames(file string) map[string]bool {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return nil // its own audit says why
	}
	defer archive.Close()
	names, wheel := map[string]bool{}, &pack{kind: wheelKind}
	for _, entry := range archive.File {
		if !strings.HasSuffix(entry.Name, "/") {
			at := wheel.installedAt(entry.Name)
			names[strings.TrimPrefix(strings.TrimPrefix(at, sitePackages+"/"), packageRoot+"/")] = true
		}
	}
	return names
}
