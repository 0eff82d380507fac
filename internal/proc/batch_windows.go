package proc

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// quoteForBatch keeps the arguments of a .bat or .cmd file from being read as
// commands. Windows gives such a file to cmd.exe, whose quoting is not that of os/exec.
func quoteForBatch(cmd *exec.Cmd) error {
	if extension := strings.ToLower(filepath.Ext(cmd.Path)); extension != ".bat" && extension != ".cmd" {
		return nil
	}
	// cmd.exe takes a slash in the file's path for an option.
	words := append([]string{filepath.Clean(cmd.Path)}, cmd.Args[1:]...)
	for i, word := range words {
		if strings.ContainsAny(word, "\"%\r\n") {
			return fmt.Errorf(`it is a batch file, and cmd.exe would change the ", %% or line break in %q`, word)
		}
		if word == "" || strings.ContainsAny(word, " \t&|<>^(),;=!") {
			// Doubled, or the program that the file starts would read the last one as escaping the quote.
			words[i] = `"` + word + word[len(strings.TrimRight(word, `\`)):] + `"`
		}
	}
	system, err := windows.GetSystemDirectory()
	cmd.Path = filepath.Join(system, "cmd.exe")
	cmd.SysProcAttr.CmdLine = `cmd.exe /d /v:off /s /c "` + strings.Join(words, " ") + `"`
	return err
}
