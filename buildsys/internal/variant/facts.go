package variant

import (
	"context"
	"strings"
	"sync"

	"github.com/klauspost/cpuid/v2"

	"github.com/crosswright/crosswright/buildsys/internal/when"
	"github.com/crosswright/crosswright/toolchains"
)

// Facts is what a when condition is held against.
func (v *Variant) Facts(ctx context.Context) when.Facts {
	return when.Facts{
		OS: v.Platform.OS, Arch: v.Platform.Arch, Platform: v.Platform.Name, Config: v.Config,
		Backends: v.Backends, Emulated: len(v.Toolchain.Emulator) > 0,
		GPUs: sync.OnceValue(func() []string {
			gpus, _ := toolchains.GPUs(ctx, v.Host)
			var names []string
			for _, gpu := range gpus {
				names = append(names, gpu.Name)
			}
			return names
		}),
		CPUHas: func(feature string) bool { return cpuid.CPU.Has(cpuid.ParseFeature(strings.ToUpper(feature))) },
	}
}
