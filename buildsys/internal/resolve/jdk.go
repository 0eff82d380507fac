package resolve

import (
	"context"

	"github.com/crosswright/crosswright/internal/problem"
	"github.com/crosswright/crosswright/toolchains"
)

func addJDK(context.Context, toolchainInput, *toolchains.Toolchain) error {
	return problem.New(problem.Tool, "--build_java is not supported")
}
