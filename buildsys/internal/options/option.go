// Package options finds a project's own CMake options without running CMake,
// and tells which one a flag means. A wrong match is worse than a miss.
package options

import (
	"slices"
	"strings"
)

// Option is a cache variable that the project declares.
type Option struct {
	Name    string
	Type    string // BOOL, STRING, PATH or FILEPATH
	Default string // as written, with the variables that could be resolved
	Help    string
	File    string
	Line    int
	Scope   string // the folder whose CMakeLists.txt is being run there
}

// IsSwitch reports whether the option is on or off.
func (o Option) IsSwitch() bool { return o.Type == "BOOL" }

// Flag is the option's own name as a flag, without dashes.
func (o Option) Flag() string { return strings.ToLower(strings.ReplaceAll(o.Name, "-", "_")) }

// Catalog is what a project's CMake code declares and reads.
type Catalog struct {
	Project string // the name in the first project()
	Options []Option
	Read    map[string]bool // variables that it tests or expands, and never sets
	Files   []string        // all that was read, or looked for
}

// Named looks an option up by its exact name.
func (c *Catalog) Named(name string) (Option, bool) {
	if i := slices.IndexFunc(c.Options, func(o Option) bool { return o.Name == name }); i >= 0 {
		return c.Options[i], true
	}
	return Option{}, false
}

// Names lists the options' names.
func (c *Catalog) Names() []string {
	names := make([]string, len(c.Options))
	for i, option := range c.Options {
		names[i] = option.Name
	}
	return names
}
