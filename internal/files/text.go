package files

import (
	"bytes"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/crosswright/crosswright/internal/problem"
)

// MaxText is the size limit of a file that people write by hand.
const MaxText = 16 << 20

// ReadText reads a UTF-8 file that a person saved, without its byte-order mark
// and with LF line endings. A file that cannot be opened gives the error of
// os.Open; one that is too large or not UTF-8 gives a usage problem.
func ReadText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxText+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > MaxText:
		return "", problem.New(problem.Usage, "the file is larger than the limit of %d MiB", MaxText>>20).At(path, 0)
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return "", problem.New(problem.Usage, "the file is not UTF-8 text").At(path, 0).
			WithFix("save it with the UTF-8 encoding, not UTF-16 (\"Unicode\") or a Windows code page")
	}
	return strings.ReplaceAll(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n", "\n"), nil
}
