package variant

import (
	"slices"
	"strings"

	"github.com/crosswright/crosswright/buildsys/internal/cmake"
	"github.com/crosswright/crosswright/internal/toolchains"
)

// AsBuilt is the toolchain with Needs and Notes for the CUDA architectures that
// the tree really compiles for. Call it in a step, once the tree is configured.
func (v *Variant) AsBuilt() (toolchains.Toolchain, error) {
	if v.Toolchain.CUDA == nil {
		return v.Toolchain, nil
	}
	replies, err := cmake.ReadReplies(v.Tree.Dir)
	if err != nil {
		return v.Toolchain, err
	}
	model, err := replies.Model(v.Config)
	if err != nil {
		return v.Toolchain, err
	}
	var compileFlags []string
	for _, target := range model.Targets {
		if !slices.Contains(target.Languages, "CUDA") {
			continue
		}
		var reply struct {
			CompileGroups []struct {
				Language                string
				CompileCommandFragments []struct{ Fragment string }
			}
		}
		if err := replies.File(target.JSONFile, &reply); err != nil {
			return v.Toolchain, err
		}
		for _, group := range reply.CompileGroups {
			for _, part := range group.CompileCommandFragments {
				if group.Language == "CUDA" {
					compileFlags = append(compileFlags, strings.Trim(part.Fragment, `"`))
				}
			}
		}
	}
	return v.Toolchain.ConfirmCUDA(compileFlags)
}
