package files

import (
	"maps"
	"os"
	"slices"
	"strconv"
)

// Stamps maps paths to their size and time of change, links followed. A path
// that does not exist has the empty stamp, so that its arrival is a change too.
type Stamps map[string]string

// Stamp records the paths as they are now.
func Stamp(paths ...string) Stamps {
	stamps := make(Stamps, len(paths))
	for _, path := range paths {
		stamps[path] = stampOf(path)
	}
	return stamps
}

// Changed returns the first path that is no longer as recorded, or "".
func (s Stamps) Changed() string {
	for _, path := range slices.Sorted(maps.Keys(s)) {
		if stampOf(path) != s[path] {
			return path
		}
	}
	return ""
}

func stampOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return strconv.FormatInt(info.Size(), 10) + "@" + strconv.FormatInt(info.ModTime().UnixNano(), 10)
}
