package jvm

import (
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/crosswright/crosswright/internal/archive"
	"github.com/crosswright/crosswright/internal/files"
	"github.com/crosswright/crosswright/internal/problem"
	"github.com/crosswright/crosswright/jvm/internal/memo"
)

const manifestName = "META-INF/MANIFEST.MF"

// Jar describes a JAR, whose bytes depend on nothing else.
type Jar struct {
	Dir            string              // its content: classes and resources, sources, or javadoc
	Libraries      map[string][]string // from a platform to the files for native/PLATFORM/
	Files          map[string]string   // further files, by their name in the JAR; Dir's own win
	Title, Version string              // for the manifest; optional
	Modified       time.Time           // the date of every entry
}

// Write writes the JAR. A manifest in Dir is kept, and gains the attributes that it lacks.
func (j Jar) Write(w io.Writer) error {
	if _, err := os.ReadDir(j.Dir); err != nil {
		return err
	}
	content := map[string]string{}
	maps.Copy(content, j.Files)
	maps.Copy(content, memo.Named(j.Dir))
	for _, platform := range slices.Sorted(maps.Keys(j.Libraries)) {
		for _, library := range j.Libraries[platform] {
			name := path.Join("native", platform, filepath.Base(library))
			if other, taken := content[name]; taken {
				return problem.New(problem.Failed, "two files would be stored in the JAR as %s", name).
					WithFound("%s and %s", other, library).WithFix("remove or rename one")
			}
			content[name] = library
		}
	}
	manifest, err := j.manifest(content[manifestName])
	if err != nil {
		return err
	}
	delete(content, manifestName)
	// ClassLoader.getResource finds a folder only if it has an entry.
	var entries []archive.Entry
	folders := map[string]bool{".": true, "META-INF": true}
	for name, file := range content {
		entries = append(entries, archive.Entry{Name: name, Path: file})
		for dir := path.Dir(name); !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
			entries = append(entries, archive.Entry{Name: dir + "/", Executable: true})
		}
	}
	archive.Sort(entries)
	// JarInputStream sees a manifest only at the start.
	first := []archive.Entry{{Name: "META-INF/", Executable: true}, {Name: manifestName, Data: manifest}}
	return archive.WriteZip(w, append(first, entries...), j.Modified)
}

func (j Jar) manifest(ownFile string) ([]byte, error) {
	var own string
	if ownFile != "" {
		text, err := files.ReadText(ownFile)
		if err != nil {
			return nil, err
		}
		own = strings.ReplaceAll(strings.TrimRight(text, "\n")+"\n", "\n", "\r\n")
	}
	var text strings.Builder
	for _, attribute := range [][2]string{
		{"Manifest-Version", "1.0"}, {"Implementation-Title", j.Title}, {"Implementation-Version", j.Version},
	} {
		if attribute[1] != "" && !strings.Contains("\n"+own, "\n"+attribute[0]+":") {
			text.WriteString(manifestLine(attribute[0], attribute[1]))
		}
	}
	return []byte(text.String() + own + "\r\n"), nil
}

// manifestLine folds an attribute at 72 bytes, and never inside a character. A value cannot hold a line break.
func manifestLine(name, value string) string {
	const width = 72
	rest := name + ": " + strings.Join(strings.Fields(strings.ReplaceAll(value, "\x00", " ")), " ")
	var folded strings.Builder
	for len(rest) > width {
		end := width
		for end > width-utf8.UTFMax && !utf8.RuneStart(rest[end]) {
			end--
		}
		folded.WriteString(rest[:end] + "\r\n")
		rest = " " + rest[end:]
	}
	return folded.String() + rest + "\r\n"
}
