package jvm_test

import (
	"fmt"
	"os"
	"strings"

	"github.com/crosswright/crosswright/jvm"
)

// A JAVA_HOME that is wrong is never swapped for another JDK.
func ExampleFindJDK() {
	defer os.Setenv("JAVA_HOME", os.Getenv("JAVA_HOME"))
	_ = os.Setenv("JAVA_HOME", "no-such-folder")

	if _, err := jvm.FindJDK(); err != nil {
		fmt.Println(strings.Split(err.Error(), "\n")[0])
	}
	// Output: JAVA_HOME does not lead to a JDK that can be used
}
