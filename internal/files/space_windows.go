package files

import "golang.org/x/sys/windows"

// FreeSpace is how many bytes may still be written under dir.
func FreeSpace(dir string) (bytes uint64, known bool) {
	name, err := windows.UTF16PtrFromString(dir)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(name, &bytes, nil, nil)
	}
	return bytes, err == nil
}
