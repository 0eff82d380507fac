// Package toolchains finds compilers, emulators and SDKs (CUDA, cuDNN,
// DirectML, XNNPACK), checks them against each other, and says how to hand
// them to an unmodified CMake project. It never runs the project's build,
// installs nothing and prints nothing. Android's NDK belongs to package android.
package toolchains

// Request says what to build for. Its zero value asks for a plain build for
// the host. Every path in it is absolute.
type Request struct {
	// Platform is a name such as "linux-arm64"; empty means the host's. For an
	// Android platform only the backends are resolved.
	Platform string `json:"platform,omitempty"`
	// Backends are names from the list that Backends returns.
	Backends []string `json:"backends,omitempty"`
	// FallbackToCPU drops a backend whose SDK is absent, instead of failing.
	FallbackToCPU bool `json:"fallback_to_cpu,omitempty"`
	// Dir is where Toolchain.Write puts generated files. Nothing else may be kept in it.
	Dir string `json:"dir,omitempty"`

	// Source is the project's CMake root. It is read for the little that must be
	// known before CMake runs, such as whether the project builds XNNPACK itself.
	Source string `json:"source,omitempty"`
	// CMake is the cmake program; empty means the one on PATH.
	CMake string `json:"cmake,omitempty"`
	// Generator is CMake's -G; empty leaves the choice open.
	Generator string `json:"generator,omitempty"`
	// Defines are the user's cache variables, by bare name (no ":TYPE").
	Defines map[string]string `json:"defines,omitempty"`
	// ToolchainFile is the user's own, which then chooses the compilers, and the
	// platform if Platform is empty. Where SDKs must be added to its search
	// roots, Toolchain.Defines names a generated file that includes it.
	ToolchainFile string `json:"toolchain_file,omitempty"`

	// Requires holds version constraints by name. Resolve checks "cuda",
	// "cudnn", "directml", "gcc" and "clang", and ignores other names.
	Requires map[string]string `json:"requires,omitempty"`
	// Homes holds the SDK folders that the user named, by "cuda", "cudnn",
	// "directml" and "xnnpack". Such a folder is never swapped for another.
	Homes map[string]string `json:"homes,omitempty"`

	CUDA    CUDAOptions    `json:"cuda,omitzero"`
	Windows WindowsOptions `json:"windows,omitzero"`
	MacOS   MacOSOptions   `json:"macos,omitzero"`
	RISCV   RISCVOptions   `json:"riscv,omitzero"`
}

// CUDAOptions narrow the choice of toolkit, and say which GPUs to compile for.
type CUDAOptions struct {
	Version       string `json:"version,omitempty"`       // such as "12" or "12.4"
	Architectures string `json:"architectures,omitempty"` // as CMAKE_CUDA_ARCHITECTURES; commas and spaces separate too
}

// WindowsOptions are Visual Studio's settings.
type WindowsOptions struct {
	Toolset       string `json:"toolset,omitempty"`        // such as "14.39"
	SDKVersion    string `json:"sdk_version,omitempty"`    // such as "10.0.22621.0"
	Architecture  string `json:"architecture,omitempty"`   // "ARM64EC", which no platform names
	StaticRuntime bool   `json:"static_runtime,omitempty"` // link the C and C++ runtimes statically
}

// MacOSOptions are the settings of Apple's tools.
type MacOSOptions struct {
	Arch             string `json:"arch,omitempty"` // "arm64", "arm64e" or "x86_64"; default: the platform's
	Sysroot          string `json:"sysroot,omitempty"`
	DeploymentTarget string `json:"deployment_target,omitempty"`
}

// RISCVOptions name a RISC-V compiler and emulator that are not on PATH.
type RISCVOptions struct {
	ToolchainRoot string `json:"toolchain_root,omitempty"`
	QEMU          string `json:"qemu,omitempty"`
}
