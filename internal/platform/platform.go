// Package platform is the table of what Crosswright builds for. It holds names
// and facts; finding a platform's compiler belongs to toolchains and android.
package platform

import "slices"

// Platform is a system and processor that code is built for.
type Platform struct {
	Name string // as --platform takes it
	OS   string // "linux", "windows", "macos" or "android"
	Arch string // "x64", "x86", "arm64", "armv7" or "riscv64"
	ABI  string // Android's name for the processor; empty elsewhere
}

// All lists the platforms, in the order that help shows them.
func All() []Platform {
	return []Platform{
		{Name: "linux-x64", OS: "linux", Arch: "x64"},
		{Name: "linux-arm64", OS: "linux", Arch: "arm64"},
		{Name: "linux-armv7", OS: "linux", Arch: "armv7"},
		{Name: "linux-riscv64", OS: "linux", Arch: "riscv64"},
		{Name: "windows-x64", OS: "windows", Arch: "x64"},
		{Name: "windows-x86", OS: "windows", Arch: "x86"},
		{Name: "windows-arm64", OS: "windows", Arch: "arm64"},
		{Name: "macos-x64", OS: "macos", Arch: "x64"},
		{Name: "macos-arm64", OS: "macos", Arch: "arm64"},
		{Name: "android-arm64-v8a", OS: "android", Arch: "arm64", ABI: "arm64-v8a"},
		{Name: "android-armeabi-v7a", OS: "android", Arch: "armv7", ABI: "armeabi-v7a"},
		{Name: "android-x86_64", OS: "android", Arch: "x64", ABI: "x86_64"},
		{Name: "android-x86", OS: "android", Arch: "x86", ABI: "x86"},
	}
}

// Named looks a platform up by its name.
func Named(name string) (Platform, bool) {
	all := All()
	if i := slices.IndexFunc(all, func(p Platform) bool { return p.Name == name }); i >= 0 {
		return all[i], true
	}
	return Platform{}, false
}

// Names lists every platform's name.
func Names() []string {
	var names []string
	for _, p := range All() {
		names = append(names, p.Name)
	}
	return names
}
