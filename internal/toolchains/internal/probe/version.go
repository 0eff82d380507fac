package probe

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/crosswright/crosswright/internal/problem"
)

// Numbers returns the runs of digits in text: 12, 9 and 86 for "v12.9.86".
func Numbers(text string) (numbers []int) {
	for digits := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < '0' || r > '9' }) {
		number, _ := strconv.Atoi(digits) // an overflow gives the largest number, which sorts well
		numbers = append(numbers, number)
	}
	return numbers
}

// Compare orders two versions, or two names that hold versions.
func Compare(a, b string) int { return slices.Compare(Numbers(a), Numbers(b)) }

// Major is a version's first number, or 0.
func Major(version string) int { return append(Numbers(version), 0)[0] }

// Cut keeps a version's first parts: "12.9" of "12.9.86" for two.
func Cut(version string, parts int) string {
	all := strings.Split(version, ".")
	return strings.Join(all[:min(parts, len(all))], ".")
}

// HasPrefix reports whether version is prefix, or a release within it.
func HasPrefix(version, prefix string) bool { return strings.HasPrefix(version+".", prefix+".") }

// Match returns the first group of pattern's first match in text, or "".
func Match(pattern, text string) string {
	if groups := regexp.MustCompile(pattern).FindStringSubmatch(text); groups != nil {
		return groups[1]
	}
	return ""
}

// Macro returns the digits that a header first defines a macro as, or "".
func Macro(header, name string) string {
	return Match(`(?m)^[ \t]*#[ \t]*define[ \t]+`+name+`[ \t]+\(?(0x[0-9A-Fa-f]{1,7}|\d{1,9})\b`, header)
}

// Require checks a version, found at where, against requires[name]. "= 12.9"
// and "<= 12.9" admit 12.9.86, as people who write them mean.
func Require(requires map[string]string, name, have, where string) error {
	wanted := requires[name]
	if wanted == "" {
		return nil
	}
	from := "[requires] " + name + " = " + strconv.Quote(wanted)
	for clause := range strings.SplitSeq(wanted, ",") {
		constraint, err := version.NewConstraint(clause)
		if err != nil {
			return problem.New(problem.Usage, "%q is not a version constraint", wanted).WithFrom("%s", from).
				WithFix(`write it like ">= 12.0, < 14"`)
		}
		compared := have
		if operator := strings.Trim(clause, " v0123456789."); slices.Contains([]string{"", "=", "!=", "<="}, operator) {
			compared = Cut(have, len(Numbers(clause)))
		}
		parsed, err := version.NewVersion(compared)
		if err != nil {
			return problem.New(problem.Tool, "the version of %s is unknown, but %s is required", name, wanted).
				WithFrom("%s", from).WithFound("%s", where).WithFix("use a complete release of it")
		}
		if !constraint.Check(parsed) {
			return problem.New(problem.Tool, "%s %s does not meet %s", name, have, wanted).
				WithFrom("%s", from).WithFound("%s", where).WithFix("install or name a version that does, or change the requirement")
		}
	}
	return nil
}
