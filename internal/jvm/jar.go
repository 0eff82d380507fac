package jvm

import (
	"io"
	"time"

	"github.com/crosswright/crosswright/internal/archive"
	"github.com/crosswright/crosswright/internal/jar"
)

// Jar describes a JAR, whose bytes depend on nothing else.
type Jar struct {
	Dir            string    // its content: classes and resources, sources, or javadoc
	Title, Version string    // for the manifest; optional
	Modified       time.Time // the date of every entry
}

// Write writes the JAR. A manifest in Dir is kept, and gains the attributes that it lacks.
func (j Jar) Write(w io.Writer) error {
	entries, err := jar.Entries(j.Dir, j.Title, j.Version)
	if err != nil {
		return err
	}
	return archive.WriteZip(w, entries, j.Modified)
}
