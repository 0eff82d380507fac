package resolve

import (
	"context"

	"github.com/crosswright/crosswright/internal/problem"
	"github.com/crosswright/crosswright/toolchains"
)

func findNDK(context.Context, toolchainInput) (toolchains.Toolchain, error) {
	return toolchains.Toolchain{}, problem.New(problem.Tool, "Android is not supported")
}
