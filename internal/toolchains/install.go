package toolchains

import (
	"path/filepath"

	"github.com/crosswright/crosswright/internal/host"
)

// installCommand says how to install what Debian calls pkg, on this host.
func installCommand(h host.Host, pkg string) string {
	type names struct{ apt, dnf, brew, winget string }
	known := map[string]names{
		"cmake":     {"cmake", "cmake", "cmake", "Kitware.CMake"},
		"ninja":     {"ninja-build", "ninja-build", "ninja", "Ninja-build.Ninja"},
		"make":      {"make", "make", "make", "ezwinports.make"},
		"git":       {"git", "git", "git", "Git.Git"},
		"ccache":    {"ccache", "ccache", "ccache", "Ccache.Ccache"},
		"distcc":    {"distcc", "distcc", "distcc", ""},
		"clang++":   {"clang", "clang", "llvm", "LLVM.LLVM"},
		"wine":      {"wine wine64", "wine", "--cask wine-stable", ""},
		"qemu-user": {"qemu-user", "qemu-user", "", ""},
		"g++": {"g++", "gcc-c++", "",
			`Microsoft.VisualStudio.2022.BuildTools --override "--passive --add Microsoft.VisualStudio.Workload.VCTools --includeRecommended"`},
		"g++-mingw-w64-x86-64-posix": {"g++-mingw-w64-x86-64-posix", "mingw64-gcc-c++", "mingw-w64", ""},
		"g++-mingw-w64-i686-posix":   {"g++-mingw-w64-i686-posix", "mingw32-gcc-c++", "mingw-w64", ""},
	}[pkg]
	switch {
	case h.OS == "windows" && known.winget != "":
		return "winget install " + known.winget
	case h.OS == "macos" && pkg == "g++":
		return "xcode-select --install"
	case h.OS == "macos" && known.brew != "":
		return "brew install " + known.brew
	case h.OS != "linux":
		return "put the like of Debian's " + pkg + " on PATH"
	case known.dnf != "" && h.LookPath(filepath.FromSlash(h.Root+"/usr/bin/dnf")) != "":
		return "dnf install " + known.dnf
	case known.apt != "":
		return "apt install " + known.apt
	}
	return "apt install " + pkg
}
