package configure

import (
	"github.com/crosswright/crosswright/buildsys/internal/cmake"
	"github.com/crosswright/crosswright/buildsys/internal/variant"
)

// confirmToolchain checks that the project took the SDKs that were checked.
func confirmToolchain(v *variant.Variant, cache cmake.Cache) error {
	return v.Toolchain.Confirm(cache.Values())
}
