package toolchains

import (
	"cmp"
	"context"

	"github.com/crosswright/crosswright/internal/problem"
)

// Backends lists the names that Request.Backends takes.
func Backends() []string { return []string{"cuda", "dml", "xnnpack"} }

// Resolve finds and checks all that the request needs, and reports every
// problem at once. It writes nothing outside a temporary folder.
func Resolve(_ context.Context, h Host, request Request) (Toolchain, error) {
	t := Toolchain{Platform: cmp.Or(request.Platform, h.Platform()), Generator: request.Generator, Dir: request.Dir}
	if request.ToolchainFile == "" && t.Platform != h.Platform() || len(request.Backends) > 0 {
		return t, problem.New(problem.Tool, "cross builds and backends are not supported yet")
	}
	return t, nil
}
