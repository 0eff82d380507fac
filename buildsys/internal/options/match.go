package options

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

// Match is an option that a flag means.
type Match struct {
	Option
	Off      bool // the flag turns it off: --disable_rtti on ENABLE_RTTI
	Declared bool // false for a variable that the project only reads
}

// Match finds what a flag means. No result is a miss, and several are a tie.
// A switch matches only BOOL options, and a flag with a value only the others.
func (c *Catalog) Match(flag string, isSwitch bool) []Match {
	asked := words(flag)
	prefixed := slices.Concat(words(c.Project), asked)
	fitting := slices.DeleteFunc(slices.Clone(c.Options), func(o Option) bool {
		return isSwitch && !o.IsSwitch() || !isSwitch && !o.TakesText()
	})
	if exact := named(fitting, prefixed); len(exact) > 0 {
		return exact
	}
	prefixes := c.ownPrefixes()
	wanted := meaningOf(asked)
	for _, candidate := range append([]meaning{wanted}, aliases(wanted)...) {
		if candidate.core == "GPU" && wanted.core != "GPU" && c.offersOtherGPUAPI() {
			continue
		}
		if matches := byMeaning(fitting, prefixes, candidate); len(matches) > 0 {
			return matches
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Read)) {
		if _, declared := c.Named(name); !declared && slices.Equal(words(name), prefixed) {
			return []Match{{Option: Option{Name: name, Type: map[bool]string{true: "BOOL", false: "STRING"}[isSwitch]}}}
		}
	}
	return nil
}

// offersOtherGPUAPI reports whether an option called GPU may mean something else than CUDA.
func (c *Catalog) offersOtherGPUAPI() bool {
	return slices.ContainsFunc(c.Options, func(o Option) bool {
		return slices.ContainsFunc(words(o.Name+" "+o.Help), func(word string) bool {
			return slices.Contains([]string{"OPENCL", "VULKAN", "METAL", "OPENGL"}, word)
		})
	})
}

// Own finds the options whose own name is the flag, in any letter case.
func (c *Catalog) Own(flag string) []Match {
	if option, ok := c.Named(flag); ok {
		return []Match{{Option: option, Declared: true}}
	}
	return named(c.Options, words(flag))
}

func named(options []Option, name []string) []Match {
	var matches []Match
	for _, option := range options {
		if slices.Equal(words(option.Name), name) {
			matches = append(matches, Match{Option: option, Declared: true})
		}
	}
	return matches
}

// byMeaning prefers options with the project's own prefix to those with none.
func byMeaning(options []Option, prefixes [][]string, wanted meaning) []Match {
	var own, plain []Match
	for _, option := range options {
		name, list := words(option.Name), &plain
		for _, prefix := range prefixes {
			if len(name) > len(prefix) && slices.Equal(name[:len(prefix)], prefix) {
				name, list = name[len(prefix):], &own
				break
			}
		}
		if m := meaningOf(name); m.core == wanted.core && m.agreesWith(wanted) {
			*list = append(*list, Match{Option: option, Off: m.negated != wanted.negated, Declared: true})
		}
	}
	if len(own) == 0 {
		return plain
	}
	return own
}

// ownPrefixes lists the project's name, and each first word that at least three
// and a quarter of its options share, longest first.
func (c *Catalog) ownPrefixes() [][]string {
	var prefixes [][]string
	if name := words(c.Project); len(name) > 0 {
		prefixes = append(prefixes, name)
	}
	counts := map[string]int{}
	for _, option := range c.Options {
		if name := words(option.Name); len(name) > 1 && !isVerb(name[0]) {
			counts[name[0]]++
		}
	}
	for _, word := range slices.Sorted(maps.Keys(counts)) {
		if counts[word] >= 3 && counts[word]*4 >= len(c.Options) {
			prefixes = append(prefixes, []string{word})
		}
	}
	return prefixes
}

func words(name string) []string {
	return strings.FieldsFunc(strings.ToUpper(name), func(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsDigit(char) })
}
