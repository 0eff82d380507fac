//go:build unix

package files

import "golang.org/x/sys/unix"

// FreeSpace is how many bytes may still be written under dir.
func FreeSpace(dir string) (bytes uint64, known bool) {
	var stat unix.Statfs_t
	err := unix.Statfs(dir, &stat)
	// Some virtual file systems report no size at all.
	return stat.Bavail * uint64(stat.Bsize), err == nil && stat.Blocks > 0
}
