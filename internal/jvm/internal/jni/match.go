package jni

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crosswright/crosswright/internal/binfile"
	"github.com/crosswright/crosswright/internal/problem"
	"github.com/crosswright/crosswright/internal/suggest"
)

// Miss is a method that a call would not find, or not find rightly.
type Miss struct {
	Method Method
	Why    string // what the libraries have instead, if anything is close
}

// Outcome is how the methods fare against the libraries of one platform.
type Outcome struct {
	Missing   []Miss
	Unchecked []Method // they have no symbol, but JNI_OnLoad may register them
	Loaders   []string // the names of the libraries that have JNI_OnLoad
}

type symbols struct {
	exported map[string]bool
	stdcall  bool
	loaders  []string
}

// Match looks each method up as a JVM does, in all the libraries together.
func Match(methods []Method, libraries []string) (Outcome, error) {
	s, err := read(libraries)
	if err != nil {
		return Outcome{}, err
	}
	var out Outcome
	for _, loader := range s.loaders {
		out.Loaders = append(out.Loaders, filepath.Base(loader))
	}
	bindsByName := map[string]bool{}
	var absent []Method
	for _, m := range methods {
		short, long := s.has(m, m.shortName()), s.has(m, m.longName())
		switch {
		case short && m.Overloaded:
			// A JVM tries the short name first, whatever the parameters.
			out.Missing = append(out.Missing, Miss{m, m.shortName() + ", which would be called for every overload"})
		case !short && !long:
			absent = append(absent, m)
		default:
			bindsByName[m.Class] = true
		}
	}
	var contents [][]byte
	if len(absent) > 0 && len(s.loaders) > 0 && len(bindsByName) > 0 {
		if contents, err = readAll(libraries); err != nil {
			return out, err
		}
	}
	for _, m := range absent {
		// Many libraries have JNI_OnLoad only to keep the JavaVM. Registering a method takes its name as text.
		named := func(content []byte) bool { return bytes.Contains(content, []byte(m.Name+"\x00")) }
		if len(s.loaders) > 0 && (!bindsByName[m.Class] || slices.ContainsFunc(contents, named)) {
			out.Unchecked = append(out.Unchecked, m)
		} else {
			out.Missing = append(out.Missing, Miss{m, s.nearest(m, methods)})
		}
	}
	return out, nil
}

func readAll(paths []string) ([][]byte, error) {
	contents := make([][]byte, len(paths))
	for i, path := range paths {
		var err error
		if contents[i], err = os.ReadFile(path); err != nil {
			return nil, err
		}
	}
	return contents, nil
}

func read(libraries []string) (symbols, error) {
	s := symbols{exported: map[string]bool{}}
	for _, path := range libraries {
		file, err := binfile.Open(path)
		if err != nil {
			return s, problem.New(problem.AuditFailed, "cannot read the library's symbols").At(path, 0).WithFound("%v", err)
		}
		s.stdcall = s.stdcall || file.Format == binfile.PE && file.Arch == "x86"
		for _, symbol := range file.Exports {
			if strings.Contains(symbol.Name, "Java_") {
				s.exported[symbol.Name] = true
			}
			if symbol.Name == "JNI_OnLoad" || symbol.Name == "_JNI_OnLoad@8" {
				s.loaders = append(s.loaders, path)
			}
		}
	}
	return s, nil
}

func (s symbols) has(m Method, name string) bool {
	return s.exported[name] || s.stdcall && s.exported[m.stdcallName(name)]
}

// nearest names a symbol that was likely meant for the method.
func (s symbols) nearest(m Method, all []Method) string {
	spare := maps.Clone(s.exported)
	for _, other := range all {
		delete(spare, other.Symbol())
	}
	names := slices.Sorted(maps.Keys(spare))
	for _, name := range names {
		switch {
		case !strings.Contains(name, m.Symbol()):
		case strings.HasPrefix(name, "_Z") || strings.HasPrefix(name, "?"):
			return name + `, a C++ name: declare the function extern "C"`
		case strings.HasPrefix(name, "_"+m.Symbol()+"@"):
			return name + ", whose parameters are not the method's"
		case strings.HasPrefix(name, m.Symbol()+"@"):
			return name + ", which a JVM does not look for: link with -Wl,--kill-at"
		}
	}
	if name := suggest.Nearest(m.Symbol(), names); name != "" {
		return name + ", which matches no method"
	}
	return ""
}
