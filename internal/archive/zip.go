package archive

import (
	"archive/zip"
	"fmt"
	"io"
	"time"

	"github.com/klauspost/compress/flate"
)

// WriteZip writes the entries, in order, each dated modified.
func WriteZip(w io.Writer, entries []Entry, modified time.Time) error {
	if err := checkNames(entries); err != nil {
		return err
	}
	// A zip file cannot hold an earlier date.
	if earliest := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC); modified.Before(earliest) {
		modified = earliest
	}
	out := zip.NewWriter(w)
	out.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, 7) })
	for _, entry := range entries {
		if err := addToZip(out, entry, modified.UTC()); err != nil {
			return err
		}
	}
	return out.Close()
}

func addToZip(out *zip.Writer, entry Entry, modified time.Time) error {
	if entry.Link != "" {
		return fmt.Errorf("%s is a symbolic link, which the readers of zip packages do not restore", entry.Name)
	}
	content, _, err := entry.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	header := &zip.FileHeader{Name: entry.Name, Method: zip.Deflate, Modified: modified}
	header.SetMode(entry.mode())
	w, err := out.CreateHeader(header)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, content)
	return err
}
