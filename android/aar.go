package android

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/crosswright/crosswright/android/internal/aarformat"
	"github.com/crosswright/crosswright/internal/archive"
	"github.com/crosswright/crosswright/internal/files"
	"github.com/crosswright/crosswright/internal/problem"
	"github.com/crosswright/crosswright/toolchains"
)

// AAR describes an Android library. Every path in it is absolute.
type AAR struct {
	Name      string // as find_package takes it, through Prefab
	Version   string
	Namespace string // the manifest's package, such as "org.example.tinyrt"
	MinSDK    int
	TargetSDK int // 0 leaves it to the app
	Builds    []Build

	ClassesJar string            // empty for a native-only AAR
	ProGuard   []string          // files of rules, added to the generated ones
	Files      map[string]string // further files, such as a licence: paths by their name in the AAR
	// Provided names libraries that reach the app some other way. They are neither packed nor missed.
	Provided []string
	Modified time.Time // the date of every entry
}

// Build is what was built for one ABI.
type Build struct {
	Toolchain toolchains.Toolchain // from Resolve
	Libraries []string             // these are shipped
	Available []string             // these are shipped if a shipped one needs them
	Headers   map[string]string    // public headers: paths by the name that #include takes
}

// Written is a finished AAR.
type Written struct {
	AAR       string
	Symbols   string              // a zip of the unstripped libraries; empty when none has symbols
	Libraries map[string][]string // by ABI, the paths that the shipped libraries were taken from
	Notes     []string
	Warnings  []string
}

// Write strips the libraries into dir, audits them, and only then writes the
// archives there. It first empties dir, which must be its alone. A library that
// would not load on a device at MinSDK is a problem with exit code 6.
func (a AAR) Write(ctx context.Context, h toolchains.Host, dir string) (Written, error) {
	written := Written{Libraries: map[string][]string{}}
	if err := errors.Join(a.Validate(), os.RemoveAll(dir)); err != nil {
		return written, err
	}
	sets := make([]librarySet, len(a.Builds))
	errs := make([]error, len(a.Builds))
	var group errgroup.Group
	for i, build := range a.Builds {
		group.Go(func() error {
			errs[i] = sets[i].prepare(ctx, h, a, build, dir)
			return nil // one ABI's faults must not hide another's
		})
	}
	_ = group.Wait()
	for _, set := range sets {
		written.Warnings = append(written.Warnings, set.warnings...)
		for _, library := range set.libraries {
			written.Libraries[set.abi] = append(written.Libraries[set.abi], library.source)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return written, err
	}
	written.Notes = broughtAlong(sets)
	written.Warnings = append(written.Warnings, unevenLibraries(sets)...)

	entries, err := a.entries(sets, &written)
	if err != nil {
		return written, err
	}
	written.AAR = filepath.Join(dir, "library.aar")
	group.Go(func() error { return a.writeZip(ctx, written.AAR, entries) })
	if symbols := symbolEntries(sets); len(symbols) > 0 {
		written.Symbols = filepath.Join(dir, "symbols.zip")
		group.Go(func() error { return a.writeZip(ctx, written.Symbols, symbols) })
	}
	return written, group.Wait()
}

// Validate reports what is wrong with the description, before anything is built.
func (a AAR) Validate() error {
	var errs []error
	if !aarformat.IsNamespace(a.Namespace) {
		errs = append(errs, problem.New(problem.Usage, "%q cannot be the namespace of an AAR", a.Namespace).
			WithFix("set [android] namespace to a Java package name with a dot in it, such as org.example.mylib"))
	}
	if a.TargetSDK > 0 && a.TargetSDK < a.MinSDK {
		errs = append(errs, problem.New(problem.Usage, "the minimum SDK (%d) is above the target SDK (%d)", a.MinSDK, a.TargetSDK))
	}
	return errors.Join(errs...)
}

func (a AAR) entries(sets []librarySet, written *Written) ([]archive.Entry, error) {
	entries := aarformat.Metadata(a.Namespace, a.MinSDK, a.TargetSDK)
	if a.ClassesJar != "" {
		rules, err := aarformat.ProGuard(a.ClassesJar, a.ProGuard)
		if err != nil {
			return nil, err
		}
		entries = append(entries, rules, archive.Entry{Name: "classes.jar", Path: a.ClassesJar})
	}
	for name, path := range a.Files {
		entries = append(entries, archive.Entry{Name: name, Path: path})
	}
	var native []aarformat.Native
	for i, set := range sets {
		for _, library := range set.libraries {
			entries = append(entries, archive.Entry{Name: set.entryName(library.name), Path: library.shipped})
			if library.chosen {
				native = append(native, aarformat.Native{
					Name: library.name, Path: library.shipped, File: library.file,
					ABI: set.abi, API: set.api, NDK: set.ndk.Major(), Headers: a.Builds[i].Headers,
				})
			}
		}
	}
	prefab, warnings, err := aarformat.Prefab(a.Name, a.Version, native)
	written.Warnings = append(written.Warnings, warnings...)
	return slices.Concat(entries, prefab), err
}

// symbolEntries lays the unstripped libraries out as ndk-stack and Google Play take them.
func symbolEntries(sets []librarySet) []archive.Entry {
	var entries []archive.Entry
	for _, set := range sets {
		for _, library := range set.libraries {
			if library.shipped != library.source {
				entries = append(entries, archive.Entry{Name: set.abi + "/" + library.name, Path: library.source})
			}
		}
	}
	return entries
}

func (a AAR) writeZip(ctx context.Context, path string, entries []archive.Entry) error {
	archive.Sort(entries)
	return files.WriteFrom(path, 0o666, func(file *os.File) error {
		return archive.WriteZipContext(ctx, file, entries, a.Modified)
	})
}
