package android

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crosswright/crosswright/internal/android/internal/adb"
	"github.com/crosswright/crosswright/internal/binfile"
	"github.com/crosswright/crosswright/internal/files"
)

// Launch is one start of a built program, as it would be made on the host.
type Launch struct {
	Argv    []string
	Env     []string // NAME=value
	Dir     string
	Timeout time.Duration // 0 means no limit
}

// mirror is a folder of the host, and its place on the device.
type mirror struct{ host, device string }

// mirrors keeps a tree that lies inside the source there, so that relative paths between them hold.
func (d *Device) mirrors() []mirror {
	source := mirror{d.tree.Source, d.root + "/source"}
	if files.Within(d.tree.Source, d.tree.Dir) {
		return []mirror{source}
	}
	return []mirror{{d.tree.Dir, d.root + "/tree"}, source}
}

// Path says where a file of the source or the tree lies on the device. Any other path stays as it is.
func (d *Device) Path(hostPath string) string {
	for _, m := range d.mirrors() {
		if relative, err := filepath.Rel(m.host, hostPath); err == nil && files.Within(m.host, hostPath) {
			return path.Join(m.device, filepath.ToSlash(relative))
		}
	}
	return hostPath
}

// translate rewrites the host paths in an argument or a variable: the whole of it,
// or parts such as those of --data=PATH and PATH:PATH. It returns those paths too.
func (d *Device) translate(text string) (translated string, paths []string) {
	separators := "=,;" + string(filepath.ListSeparator)
	for text != "" {
		part := text
		if _, err := os.Stat(text); err != nil {
			// A project's own path may hold a separator, so the search starts after it.
			start := 0
			for _, m := range d.mirrors() {
				if strings.HasPrefix(filepath.FromSlash(text), m.host) {
					start = max(start, len(m.host))
				}
			}
			if end := strings.IndexAny(text[start:], separators); end >= 0 {
				part = text[:start+end]
			}
		}
		mapped := part
		if filepath.IsAbs(part) {
			if mapped = d.Path(part); mapped != part && strings.HasSuffix(part, "/") {
				mapped += "/"
			}
		}
		end := min(len(part)+1, len(text))
		translated, paths, text = translated+mapped+text[len(part):end], append(paths, part), text[end:]
	}
	return translated, paths
}

// Command is the host command that makes the launch on the device, and passes on its output and exit code.
func (d *Device) Command(launch Launch) []string {
	libraryPath := d.root + "/lib"
	// Android has no /tmp.
	env := []string{"TMPDIR=" + d.root, "TEST_TMPDIR=" + d.root + "/"}
	for _, entry := range launch.Env {
		entry, _ = d.translate(entry)
		switch name, value, _ := strings.Cut(entry, "="); name {
		case "LD_LIBRARY_PATH":
			libraryPath += ":" + value
		case "PATH": // it lists the host's folders
		default:
			env = append(env, entry)
		}
	}
	argv := make([]string, len(launch.Argv))
	for i, arg := range launch.Argv {
		argv[i], _ = d.translate(arg)
	}
	dir := d.root
	if mapped := d.Path(launch.Dir); mapped != launch.Dir {
		dir = mapped
	}
	// A push from Windows carries no permissions, and no push carries an empty folder.
	steps := []string{
		adb.Quote("chmod", "755", argv[0]), adb.Quote("mkdir", "-p", dir), adb.Quote("cd", dir),
		"export " + adb.Quote(append(env, "LD_LIBRARY_PATH="+libraryPath)...),
	}
	// The caller's limit comes first. This one ends a program that outlives its adb.
	if launch.Timeout > 0 && d.adb.HasTimeout {
		argv = append([]string{"timeout", "-s", "KILL", strconv.Itoa(int(launch.Timeout.Seconds()) + 5)}, argv...)
	}
	return d.adb.Command(strings.Join(append(steps, adb.Quote(argv...)), " && "), d.root+"/exit")
}

// Push copies what the launches need: their programs and libraries, the files
// and folders that their arguments and variables name, and the data in their
// working folders. The folder exchange, under the tree, replaces any older copy.
func (d *Device) Push(ctx context.Context, launches []Launch, exchange string) error {
	wanted := map[string]string{} // host paths by path on the device
	libraries := librarySet{target: d.target}
	walked := map[string]bool{}
	for _, launch := range launches {
		named := []string{launch.Dir}
		for _, text := range slices.Concat(launch.Argv, launch.Env) {
			_, paths := d.translate(text)
			named = append(named, paths...)
		}
		for _, name := range named {
			if name = files.Resolve(launch.Dir, name); walked[name] || d.Path(name) == name {
				continue
			}
			walked[name] = true
			if err := d.gather(name, wanted); err != nil {
				return err
			}
			if file, err := binfile.Open(name); err == nil {
				libraries.libraries = append(libraries.libraries, library{source: name, file: file, chosen: true})
			}
		}
	}
	// A program may open any of the project's libraries by name.
	for _, built := range d.tree.Libraries {
		if _, taken := libraries.named(filepath.Base(built)); !taken && files.Within(d.tree.Dir, built) && files.IsFile(built) {
			if err := libraries.add(filepath.Base(built), built, false); err != nil {
				return err
			}
		}
	}
	if err := libraries.addNeeded(d.tree.Libraries, nil); err != nil {
		return err
	}
	for _, l := range libraries.libraries {
		if !l.chosen {
			wanted[d.root+"/lib/"+l.name] = l.source
		}
	}
	return d.send(ctx, wanted, exchange)
}

// gather adds a file, or the data in a folder.
func (d *Device) gather(start string, wanted map[string]string) error {
	if files.IsFile(start) {
		wanted[d.Path(start)] = start
	}
	if !files.IsDir(start) {
		return nil
	}
	// The separator makes the walk follow a link to a folder.
	return filepath.WalkDir(start+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		switch name = filepath.Clean(name); {
		case err != nil:
			return err
		case name == start:
		case entry.IsDir() && (isBuildProduct(entry.Name()) || files.IsFile(filepath.Join(name, "CMakeCache.txt"))):
			return filepath.SkipDir
		case entry.Type()&fs.ModeSymlink != 0 && files.IsDir(name) && !leadsBack(name):
			return d.gather(name, wanted)
		case files.IsFile(name) && (!files.Within(d.tree.Dir, name) || !isBuildProduct(entry.Name())):
			wanted[d.Path(name)] = name
		}
		return nil
	})
}

// leadsBack reports whether a link points at a folder that its own path passes through.
func leadsBack(link string) bool {
	target, err := os.Stat(link)
	for dir := filepath.Dir(link); err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if above, err := os.Stat(dir); err == nil && os.SameFile(above, target) {
			return true
		}
	}
	return err != nil
}

func isBuildProduct(name string) bool {
	return slices.Contains([]string{"CMakeFiles", "CMakeCache.txt", "Testing", "_deps", ".git", ".cmake", ".crosswright", ".ninja_deps", ".ninja_log"}, name) ||
		slices.Contains([]string{".o", ".a", ".ninja", ".cmake"}, filepath.Ext(name))
}

// send lays the files out on the host as they will lie on the device, so that one push takes them all.
func (d *Device) send(ctx context.Context, wanted map[string]string, exchange string) error {
	if err := d.gather(exchange, wanted); err != nil {
		return err
	}
	if err := os.RemoveAll(d.tree.Scratch); err != nil {
		return err
	}
	layout, remoteExchange := filepath.Join(d.tree.Scratch, path.Base(d.root)), d.Path(exchange)
	for remote, local := range wanted {
		if d.pushed[remote] && !strings.HasPrefix(remote, remoteExchange+"/") {
			continue
		}
		d.pushed[remote] = true
		if err := linkOrCopy(local, filepath.Join(layout, filepath.FromSlash(strings.TrimPrefix(remote, d.root)))); err != nil {
			return err
		}
	}
	if _, err := d.adb.Shell(ctx, adb.Quote("rm", "-rf", remoteExchange)+" && "+adb.Quote("mkdir", "-p", remoteExchange)); err != nil || !files.IsDir(layout) {
		return err
	}
	return d.adb.Transfer(ctx, "push", layout, path.Dir(d.root)+"/")
}

// linkOrCopy avoids symbolic links, which adb would push as links.
func linkOrCopy(from, to string) error {
	from, err := filepath.EvalSymlinks(from)
	if err != nil {
		return err
	}
	if os.MkdirAll(filepath.Dir(to), 0o777) == nil && os.Link(from, to) == nil {
		return nil
	}
	return files.Copy(from, to)
}

// Pull copies the device's exchange folder back over the host's.
func (d *Device) Pull(ctx context.Context, exchange string) error {
	return d.adb.Transfer(ctx, "pull", d.Path(exchange), filepath.Dir(exchange))
}
