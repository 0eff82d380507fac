// Crosswright configures, builds, tests, documents and packages a CMake project.
package main

import (
	"context"
	"os"

	"github.com/magefile/mage/mg"

	"github.com/crosswright/crosswright/buildsys"
)

func main() {
	os.Exit(mg.ExitStatus(buildsys.Run(context.Background(), os.Args[1:]...)))
}
