package manifest

import "github.com/hashicorp/go-version"

// Package is the [package] table.
type Package struct {
	Formats    []string `toml:"formats" enum:"archive,jar,nuget,wheel" doc:"Default: archive."`
	Components []string `toml:"components" doc:"The install components to ship. Default: the project's own install rules."`
	Targets    []string `toml:"targets" doc:"The targets to ship, for a project that has no install rules."`
	Headers    []string `toml:"headers" doc:"The header folders to ship with those targets."`
	MaxGlibc   string   `toml:"max_glibc" doc:"The newest glibc that Linux libraries may need, such as 2.28."`
	NuGet      NuGet    `toml:"nuget" doc:"The NuGet package."`
	Wheel      Wheel    `toml:"wheel" doc:"The Python wheel."`
}

// NuGet is the [package.nuget] table.
type NuGet struct {
	ID string `toml:"id" doc:"The package's id. .Gpu is appended for CUDA, and .DirectML for DirectML."`
}

// Wheel is the [package.wheel] table.
type Wheel struct {
	Dir string `toml:"dir" doc:"The folder that holds the Python package."`
}

func (m *Manifest) checkPackage() error {
	if _, err := version.NewVersion(m.Package.MaxGlibc); m.Has("package.max_glibc") && err != nil {
		return m.Problem("package.max_glibc", "%q is not a glibc version", m.Package.MaxGlibc).WithFix(`write one such as "2.28"`)
	}
	return nil
}
