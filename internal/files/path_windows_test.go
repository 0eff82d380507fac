package files

import "testing"

func TestResolveReadsEveryFormOfWindowsPath(t *testing.T) {
	for path, want := range map[string]string{
		`sub/é`:             `D:\my work\sub\é`,
		`..\other`:          `D:\other`,
		`c:/Program Files/`: `C:\Program Files`,
		`\\server\share\a`:  `\\server\share\a`,
		`\build`:            `D:\build`,
		`/build`:            `D:\build`,
		`d:sub`:             `D:\my work\sub`,
		`Q:`:                `Q:\`,
	} {
		if got := Resolve(`D:\my work`, path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestPathsCompareWithoutCaseButNotAcrossDrives(t *testing.T) {
	if got := Shorten(`c:\Work`, `C:/work/Sub/a`); got != `Sub\a` {
		t.Error(got)
	}
	if Within(`C:\work`, `D:\work\a`) {
		t.Error("another drive is within")
	}
}
