package resolve

import (
	"context"
	"strings"

	"github.com/crosswright/crosswright/buildsys/internal/variant"
	"github.com/crosswright/crosswright/internal/host"
	"github.com/crosswright/crosswright/toolchains"
)

// toolchainInput is what is known of a variant when its tools are looked for.
type toolchainInput struct {
	Variant       *variant.Variant  // its Flags, Platform, Backends, CMake, and Generator if one is asked for or kept
	Host          host.Host         // with the preset's environment
	Defines       map[string]string // the user's, from preset, manifest and flags
	ToolchainFile string            // the user's
	Dir           string            // for generated files
}

func findCompilers(ctx context.Context, in toolchainInput) (toolchains.Toolchain, error) {
	return toolchains.Resolve(ctx, in.Host, toolchainRequest(in))
}

func toolchainRequest(in toolchainInput) toolchains.Request {
	v := in.Variant
	return toolchains.Request{
		Platform: v.Platform.Name, Backends: v.Backends, FallbackToCPU: v.Flags.Has("fallback_to_cpu"), Dir: in.Dir,
		CMake: v.CMake, Generator: v.Generator, Defines: in.Defines, ToolchainFile: in.ToolchainFile,
		Requires: v.Project.Manifest.Requires.ByName(),
		CUDA:     toolchains.CUDAOptions{Version: v.Flags.Value("cuda_version"), Architectures: strings.Join(v.Flags.Values("cuda_architectures"), ";")},
	}
}
