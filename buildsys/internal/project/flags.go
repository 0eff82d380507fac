package project

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crosswright/crosswright/buildsys/internal/flags"
	"github.com/crosswright/crosswright/buildsys/internal/options"
)

// Flag is one of the project's own flags. Scripts depend on its JSON form.
type Flag struct {
	Flag    string `json:"flag"` // the shortest spelling, with its dashes
	Name    string `json:"name"` // the variables that it sets
	Type    string `json:"type"`
	Default string `json:"default"`
	Help    string `json:"help"`
	File    string `json:"file"`
	Line    int    `json:"line"`
}

// Flags lists the manifest's flags, then the project's options.
func (p *Project) Flags() []Flag {
	listed := []Flag{}
	for _, name := range p.Manifest.FlagNames() {
		written, key, _ := p.Manifest.FlagNamed(name)
		listed = append(listed, Flag{
			Flag: flags.Dashed(name), Name: strings.Join(slices.Sorted(maps.Keys(written.Defines)), ", "),
			Type: strings.ToUpper(cmp.Or(written.Takes, "bool")), Help: written.Help, File: p.Manifest.Path, Line: p.Manifest.Line(key),
		})
	}
	for _, option := range p.Options().Options {
		listed = append(listed, Flag{
			Flag: p.spelling(option), Name: option.Name, Type: option.Type, Default: option.Default, Help: option.Help, File: option.File, Line: option.Line,
		})
	}
	return listed
}

// spelling prefers a driver flag that sets the option, then its name without the
// project's prefix, then its own name. One that the driver has taken needs -D.
func (p *Project) spelling(option options.Option) string {
	catalog := p.Options()
	leadsHere := func(name string) bool {
		matches := catalog.Match(name, option.IsSwitch())
		written, _, _ := p.Manifest.FlagNamed(name)
		return len(written.Defines) == 0 && len(matches) == 1 && matches[0].Name == option.Name && !matches[0].Off
	}
	for _, flag := range flags.All() {
		if flag.Option && (flag.Arity == flags.None) == option.IsSwitch() && leadsHere(flag.Name) {
			return flags.Dashed(flag.Name)
		}
	}
	short := catalog.ShortFlag(option)
	abbreviates := slices.ContainsFunc(flags.Names(), func(name string) bool { return strings.HasPrefix(name, short) })
	if !abbreviates && len(catalog.Own(short)) == 0 && leadsHere(short) {
		return flags.Dashed(short)
	}
	if _, taken := flags.Lookup(option.Flag()); taken {
		return "-D " + option.Name + "=VALUE"
	}
	return flags.Dashed(option.Flag())
}
