// Wintools stands in for the Windows builds of cmake, ninja, ctest and cl, by the name that it
// is copied to. It compiles nothing: it writes the least that Crosswright reads, and what it was given.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

func main() {
	switch name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"); {
	case slices.Contains(os.Args, "--version"):
		fmt.Print(name, " version 4.1.0\r\n")
	case slices.Contains(os.Args, "--compile"):
		compile()
	case name == "cl":
		fmt.Fprint(os.Stderr, "Microsoft (R) C/C++ Optimizing Compiler Version 19.44.35211 for x64\r\n")
	case name == "cmake":
		configure(after("-S"), after("-B"))
	case name == "ninja":
		job := exec.Command(os.Args[0], "--compile")
		must(job.Run())
		fmt.Print("[1/1] Linking\r\n")
	case name == "ctest":
		test()
	}
}

func after(option string) string { return os.Args[slices.Index(os.Args, option)+1] }

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func write(path, text string) {
	must(os.MkdirAll(filepath.Dir(path), 0o777))
	must(os.WriteFile(path, []byte(strings.ReplaceAll(text, "\n", "\r\n")), 0o666))
}

func configure(source, tree string) {
	source, tree = filepath.ToSlash(source), filepath.ToSlash(tree)
	cache := fmt.Sprintf("CMAKE_HOME_DIRECTORY:INTERNAL=%s\nCMAKE_CACHEFILE_DIR:INTERNAL=%s\nCMAKE_GENERATOR:INTERNAL=%s\n", source, tree, after("-G"))
	for _, word := range os.Args {
		if define, ok := strings.CutPrefix(word, "-D"); ok {
			name, value, _ := strings.Cut(define, "=")
			name, _, _ = strings.Cut(name, ":")
			cache += name + ":STRING=" + value + "\n"
		}
	}
	write(tree+"/CMakeCache.txt", cache)
	write(tree+"/build.ninja", "")
	write(tree+"/.crosswright/in-force.txt", "")
	replies := tree + "/.cmake/api/v1/reply/"
	write(replies+"index-1.json", `{"objects": [{"kind": "cmakeFiles", "jsonFile": "all.json"},
		{"kind": "toolchains", "jsonFile": "all.json"}, {"kind": "codemodel", "jsonFile": "all.json"}]}`)
	write(replies+"all.json", fmt.Sprintf(`{"paths": {"source": %q, "build": %q},
		"inputs": [{"path": "CMakeLists.txt"}], "configurations": [{}]}`, source, tree))
}

// compile lasts for as long as the file named by SLOW_WHILE exists.
func compile() {
	write("compiling", "")
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(os.Getenv("SLOW_WHILE")); err != nil {
			return
		}
	}
}

// test has one test, which fails.
func test() {
	if slices.Contains(os.Args, "--show-only=json-v1") {
		write("ignored", "")
		must(json.NewEncoder(os.Stdout).Encode(map[string]any{"tests": []any{map[string]any{"name": "sum", "command": os.Args[:1]}}}))
		return
	}
	write(after("--output-junit"), `<testsuite><testcase name="sum" status="fail"><system-out>1 + 1 is 3
</system-out></testcase></testsuite>`)
	fmt.Print("1/1 Test #1: sum ....***Failed    0.01 sec\r\n")
	os.Exit(8)
}
