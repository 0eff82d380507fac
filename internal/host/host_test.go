package host

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestOnlyWindowsIgnoresTheCaseOfVariables(t *testing.T) {
	env := []string{`=C:=C:\work`, "PATH=first", "Path=last=word"}
	windows, linux := Host{OS: "windows", Env: env}, Host{OS: "linux", Env: env}
	for i, c := range []struct{ got, want string }{
		{windows.Getenv("PATH"), "last=word"},
		{linux.Getenv("PATH"), "first"},
		{windows.Without("path").Getenv("PATH"), ""},
		{linux.Without("Path").Getenv("PATH"), "first"},
		{windows.With("path=added").Getenv("PATH"), "added"},
		{windows.Getenv("Path"), "last=word"},
	} {
		if c.got != c.want {
			t.Errorf("%d: got %q, want %q", i, c.got, c.want)
		}
	}
}

func TestLookPathFindsOnlyProgramsInAbsoluteFolders(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "Program Files é")
	if err := os.MkdirAll(filepath.Join(dir, "folder.exe"), 0o777); err != nil {
		t.Fatal(err)
	}
	for name, mode := range map[string]os.FileMode{"npm": 0o777, "npm.cmd": 0o666, "python3.12.exe": 0o666, "notes": 0o666} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, mode); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	found := map[string]map[string]string{
		"windows": {"npm": "npm.cmd", "python3.12": "python3.12.exe", "python3.12.exe": "python3.12.exe", "notes": "", "folder": ""},
	}
	if runtime.GOOS != "windows" {
		found["linux"] = map[string]string{"npm": "npm", "python3.12": "", "notes": "", "folder.exe": ""}
	}
	for system, names := range found {
		h := Host{OS: system, Env: []string{"PATH=." + string(filepath.ListSeparator) + dir}}
		for name, want := range names {
			if want != "" {
				want = filepath.Join(dir, want)
			}
			if got, byPath := h.LookPath(name), h.LookPath(filepath.Join(dir, name)); got != want || byPath != want {
				t.Errorf("%s on %s: got %q and %q, want %q", name, system, got, byPath, want)
			}
		}
	}
}
