package driver

import (
	"path/filepath"
	"strings"

	"github.com/crosswright/crosswright/buildsys/internal/variant"
	"github.com/crosswright/crosswright/internal/files"
	"github.com/crosswright/crosswright/internal/problem"
)

// What a build needs is not known beforehand, so these only catch a disk that is all but full.
const (
	leastFree      = 4 << 20
	comfortPerTree = 256 << 20
)

const freeSpaceFix = "free some space, or put the trees on another disk with --build_dir"

func (s *session) checkDisk(variants []*variant.Variant) error {
	if len(variants) == 0 {
		return nil
	}
	dir := variants[0].Tree.Dir
	for !files.IsDir(dir) && filepath.Dir(dir) != dir {
		dir = filepath.Dir(dir)
	}
	free, known := files.FreeSpace(dir)
	switch {
	case !known:
	case free < leastFree:
		return problem.New(problem.Failed, "the disk is full: %s has %d KiB free", dir, free>>10).WithFix(freeSpaceFix)
	case free < comfortPerTree*uint64(len(variants)):
		s.warn(problem.New(0, "the disk is nearly full: %s has %d MiB free", dir, free>>20).WithFix(freeSpaceFix))
	}
	return nil
}

// explainFullDisk names the cause of our own failed writes.
func explainFullDisk(err error) error {
	for _, p := range problem.All(err) {
		if strings.Contains(p.Summary, "no space left on device") || strings.Contains(p.Summary, "not enough space on the disk") {
			return problem.New(problem.Failed, "the disk is full").WithFound("%s", p.Summary).WithFix(freeSpaceFix)
		}
	}
	return err
}
