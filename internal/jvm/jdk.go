package jvm

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/crosswright/crosswright/internal/files"
	"github.com/crosswright/crosswright/internal/host"
	"github.com/crosswright/crosswright/internal/problem"
)

// JDK is an installed Java Development Kit.
type JDK struct {
	Home    string
	Version string // in dotted numbers: 17.0.15, and 8.0.392 for 1.8.0_392
	Major   int
	From    string // how it was found, for messages
}

const installJDK = "install a JDK (apt install default-jdk-headless, brew install openjdk, or winget install Microsoft.OpenJDK.21), or set JAVA_HOME to one"

// FindJDK looks at JAVA_HOME, then for javac on PATH, then in the usual
// folders, where it takes the newest. It starts no process.
func FindJDK(h host.Host) (JDK, error) {
	if home := h.Getenv("JAVA_HOME"); home != "" {
		jdk, why := readJDK(h, home, "JAVA_HOME")
		if why != "" {
			return JDK{}, problem.New(problem.Tool, "JAVA_HOME does not lead to a JDK that can be used").
				WithFound("%s %s", home, why).WithFix("point JAVA_HOME at the folder that holds bin/javac, or unset it")
		}
		return jdk, nil
	}
	if compiler, err := filepath.EvalSymlinks(h.LookPath("javac")); err == nil && filepath.IsAbs(compiler) {
		// macOS's and Oracle's javac on PATH only forward to a JDK, which is in one of the usual folders.
		if jdk, why := readJDK(h, filepath.Dir(filepath.Dir(compiler)), "PATH"); why == "" {
			return jdk, nil
		}
	}
	var newest JDK
	for _, pattern := range usualJDKs(h) {
		homes, _ := filepath.Glob(pattern) // a home folder with [ in its name only loses its own entries
		for _, home := range homes {
			if jdk, why := readJDK(h, home, "the usual folders"); why == "" && jdk.Major > newest.Major {
				newest = jdk
			}
		}
	}
	if newest.Home != "" {
		return newest, nil
	}
	missing := problem.New(problem.Tool, "no JDK was found").WithFix(installJDK)
	if java := h.LookPath("java"); java != "" {
		return JDK{}, missing.WithFound("%s, which runs Java but has no javac beside it", java)
	}
	return JDK{}, missing.WithFound("JAVA_HOME is not set, and there is no JDK on PATH or in the usual folders")
}

func usualJDKs(h host.Host) []string {
	var patterns []string
	switch h.OS {
	case "windows":
		if programs := h.Getenv("ProgramFiles"); programs != "" {
			patterns = []string{filepath.Join(programs, "*", "jdk*"), filepath.Join(programs, "Android", "Android Studio", "jbr")}
		}
	case "macos":
		patterns = []string{
			h.Root + "/Library/Java/JavaVirtualMachines/*/Contents/Home",
			h.Root + "/opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home",
			h.Root + "/usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home",
			h.Root + "/Applications/Android Studio.app/Contents/jbr/Contents/Home",
		}
	default:
		patterns = []string{h.Root + "/usr/lib/jvm/*", h.Root + "/usr/lib64/jvm/*"}
	}
	return patterns
}

// readJDK says why not, when home is not a JDK that can be used.
func readJDK(h host.Host, home, from string) (jdk JDK, why string) {
	home, _ = filepath.Abs(home) // it fails only where the working folder is gone, and then so does the next test
	jdk = JDK{Home: home, From: from}
	switch {
	case !files.IsDir(home):
		return jdk, "is not a folder"
	case h.LookPath(jdk.tool("javac")) != "":
	case h.LookPath(jdk.tool("java")) != "":
		return jdk, "is a Java runtime with no compiler (bin/javac)"
	default:
		return jdk, "has no bin/javac"
	}
	// Debian's JDK 8 has no release file, and only JDK 8 has both tools.jar and Nashorn's jjs.
	release, _ := files.ReadText(filepath.Join(home, "release"))
	if release == "" && files.IsFile(filepath.Join(home, "lib", "tools.jar")) && h.LookPath(jdk.tool("jjs")) != "" {
		release = `JAVA_VERSION="8"`
	}
	match := regexp.MustCompile(`(?m)^JAVA_VERSION="?(?:1\.)?((\d+)[\d._]*)`).FindStringSubmatch(release)
	if match == nil {
		return jdk, "has no file named release that gives its JAVA_VERSION"
	}
	jdk.Version = strings.ReplaceAll(match[1], "_", ".")
	if jdk.Major, _ = strconv.Atoi(match[2]); jdk.Major < 8 {
		return jdk, "is JDK " + match[2] + ", and the oldest that writes JNI headers is 8"
	}
	return jdk, ""
}

func (j JDK) tool(name string) string { return filepath.Join(j.Home, "bin", name) }
