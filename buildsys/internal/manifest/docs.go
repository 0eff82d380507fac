package manifest

import (
	"errors"

	"github.com/crosswright/crosswright/buildsys/internal/when"
)

// Doc is a [[docs]] table.
type Doc struct {
	File    string         `toml:"file" required:"true" doc:"The doc to write or check."`
	Section string         `toml:"section" doc:"Only the part between <!-- begin:NAME --> and <!-- end:NAME -->. Default: the whole file."`
	Command []string       `toml:"command" doc:"The generator. Its standard output is the text, or the file that it writes at {output}."`
	Builtin string         `toml:"builtin" enum:"options,requirements" doc:"A built-in generator, in place of a command."`
	When    when.Condition `toml:"when" doc:"Generate only where all of this holds."`
}

func (m *Manifest) checkDocs() error {
	var faults []error
	for i, doc := range m.Docs {
		faults = append(faults, m.checkWhen(item("docs", i)+".when", doc.When))
	}
	return errors.Join(faults...)
}
