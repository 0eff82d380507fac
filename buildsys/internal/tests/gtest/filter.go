package gtest

import (
	"slices"
	"sort"
	"strings"
)

// Match reports whether name fits a pattern in which * stands for any text and
// ? for any one byte, as in --gtest_filter.
func Match(pattern, name string) bool {
	p, n, star, resume := 0, 0, -1, 0
	for n < len(name) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			star, resume = p, n
			p++
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == name[n]):
			p++
			n++
		case star >= 0:
			resume++
			p, n = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

// Names is a list of names that many patterns are matched against.
type Names struct {
	names  []string
	text   string // all of them, so that one search finds a pattern's candidates
	starts []int
}

// NewNames prepares names for matching.
func NewNames(names []string) Names {
	var text strings.Builder
	starts := make([]int, len(names), len(names)+1)
	for i, name := range names {
		starts[i] = text.Len()
		text.WriteString(name)
		text.WriteByte(0)
	}
	return Names{names: names, text: text.String(), starts: append(starts, text.Len())}
}

// Matching returns the positions of the names that fit the pattern, in order.
func (n Names) Matching(pattern string) []int {
	literal := ""
	for part := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return r == '*' || r == '?' }) {
		if len(part) > len(literal) {
			literal = part
		}
	}
	var found []int
	for i := 0; i < len(n.names); i++ {
		at := strings.Index(n.text[n.starts[i]:], literal)
		if at < 0 {
			break
		}
		i = sort.SearchInts(n.starts, n.starts[i]+at+1) - 1
		if Match(pattern, n.names[i]) {
			found = append(found, i)
		}
	}
	return found
}

// Exclude returns a filter that selects what filter does, less the patterns.
func Exclude(filter string, patterns []string) string {
	// Only the first dash separates: a second would be part of a name.
	positive, negative, _ := strings.Cut(filter, "-")
	if positive == "" {
		positive = "*"
	}
	excluded := make([]string, len(patterns))
	for i, pattern := range patterns {
		excluded[i] = strings.NewReplacer(":", "?", "\n", "?").Replace(pattern)
	}
	if negative != "" {
		excluded = slices.Insert(excluded, 0, negative)
	}
	return positive + "-" + strings.Join(excluded, ":")
}

// IsOneCase reports whether the filter is a single case's full name, as those
// of gtest_discover_tests are.
func IsOneCase(filter string) bool { return filter != "" && !strings.ContainsAny(filter, "*?:-") }

// IsDisabled reports whether GoogleTest leaves the case out unless asked.
func IsDisabled(name string) bool {
	return strings.HasPrefix(name, "DISABLED_") || strings.Contains(name, ".DISABLED_") || strings.Contains(name, "/DISABLED_")
}
