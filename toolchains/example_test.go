package toolchains_test

import (
	"context"
	"fmt"

	"github.com/crosswright/crosswright/toolchains"
)

func ExamplePlatforms() {
	fmt.Println(toolchains.Platforms()[:2])
	// Output: [linux-x64 linux-arm64]
}

// A target can leave a backend out where it cannot be built, and say why.
func ExampleFindSDK() {
	if _, err := toolchains.FindSDK(context.Background(), "dml", "android-x86"); err != nil {
		fmt.Println(err)
	}
	// Output:
	// there is no DirectML for android-x86
	//   from:  --use_dml
	//   found: it exists for windows-x64, windows-arm64, windows-x86
	//   fix:   add --platform windows-x64, or drop --use_dml
	//          --fallback_to_cpu builds without DirectML
}
