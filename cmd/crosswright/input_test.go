//go:build unix

package main

import (
	"strings"
	"testing"
)

func TestFilesAsPeopleSaveThemGiveTheSamePlan(t *testing.T) {
	t.Parallel()
	c := copyOf(t, demoDir())
	clean := map[string]string{
		"CMakeLists.txt":    c.read("CMakeLists.txt"),
		"crosswright.toml":  "[variants]\n# ours\nmine = [\n  '--fast',\n]\n",
		"CMakePresets.json": "{\"version\": 3,\n\"configurePresets\": [{\"name\": \"p\", \"generator\": \"Unix Makefiles\"}]}\n",
		"args":              "--config release\n# a comment\n--greeting 'two words'\n--variant mine --preset p\n",
	}
	for name, save := range map[string]func(string) string{
		"clean":            func(text string) string { return text },
		"byte-order mark":  func(text string) string { return "\uFEFF" + text },
		"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
		"blank lines":      strings.NewReplacer("\n", " \n\n").Replace,
		"no final newline": strings.TrimSpace,
	} {
		for file, text := range clean {
			c.write(file, save(text))
		}
		plan := c.run("crosswright", "build", "@args", "--dry_run")
		if !strings.Contains(plan, "build/mine/Release -G 'Unix Makefiles' -DDEMO_FAST=ON '-DDEMO_GREETING=two words' ") {
			t.Errorf("%s:\n%s", name, plan)
		}
	}
	c.write("args", "\xff\xfe-\x00-\x00f\x00")
	c.says(c.exits(2, "crosswright", "build", "@args"), "args: the file is not UTF-8 text", "UTF-16")
}

func TestInputPastItsLimitIsRefusedUnderACapOnMemory(t *testing.T) {
	t.Parallel()
	for _, bad := range []struct{ file, text, want string }{
		{"crosswright.toml", strings.Repeat("#\n", 2<<20), "limit of 2 MiB"},
		{"crosswright.toml", strings.Repeat("a.", 900_000) + "a = 1", "crosswright.toml:1: a key"},
		{"crosswright.toml", "a = " + strings.Repeat("[", 1<<20), "not valid TOML"},
		{"crosswright.toml", "a = " + strings.Repeat("{a=", 500_000), "not valid TOML"},
		{"args", strings.Repeat("--fast ", 20_000), "limit of 10000 arguments"},
		{"args", "@/dev/zero", "limit of 16 MiB"},
		{"args", "@./args", "includes itself"},
	} {
		c := copyOf(t, demoDir())
		c.write("args", "")
		c.write(bad.file, bad.text)
		output := c.exits(2, "sh", "-c", `ulimit -d 1000000 && exec "$0" build @args`, c.command("crosswright").Path)
		if c.says(output, bad.want); len(output) > 1000 {
			t.Errorf("the message for %q has %d bytes", bad.want, len(output))
		}
	}
}
