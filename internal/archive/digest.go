package archive

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
)

// Digest returns the SHA-256 of the entry's content in hexadecimal. It reads
// the content only if the entry's SHA256 is not set.
func (e Entry) Digest() (string, error) {
	if e.SHA256 != "" {
		return e.SHA256, nil
	}
	content, _, err := e.Open()
	if err != nil {
		return "", err
	}
	defer content.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, content)
	return hex.EncodeToString(hash.Sum(nil)), err
}
