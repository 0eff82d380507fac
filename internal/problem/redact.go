package problem

import (
	"regexp"
	"strings"
	"sync"
)

var credentials = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://[^/\s"']*@`) })

// Redact hides the user and password of any URL in text.
func Redact(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return credentials().ReplaceAllString(text, "://***@")
}
