// Reference prints the generated parts of Crosswright's own manual: flags or schema.
package main

import (
	"log"
	"os"

	"github.com/crosswright/crosswright/buildsys/internal/flags"
	"github.com/crosswright/crosswright/buildsys/internal/manifest"
)

func main() {
	text := []byte(flags.Reference())
	var err error
	if os.Args[len(os.Args)-1] == "schema" {
		text, err = manifest.Schema()
	}
	if err == nil {
		_, err = os.Stdout.Write(text)
	}
	if err != nil {
		log.Fatal(err)
	}
}
