// The note that names the API level and the NDK. make-stand-in-ndk writes each
// level over the marker.
__attribute__((used, aligned(4), section(".note.android.ident"))) static const struct {
	int name_size, size, type;
	char name[8], api[4], release[64], build[64];
} note = {8, 132, 1, "Android", "API!", RELEASE, BUILD};

// It is constant, as in bionic, so that a small library has no writable data.
__attribute__((visibility("hidden"))) const void *const __dso_handle = &__dso_handle;
