// Package java owns --build_java as steps, and the JAR as a package. The
// compiling and the checks themselves belong to package jvm.
package java

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/crosswright/crosswright/android"
	"github.com/crosswright/crosswright/buildsys/internal/project"
	"github.com/crosswright/crosswright/buildsys/internal/variant"
	"github.com/crosswright/crosswright/internal/problem"
	"github.com/crosswright/crosswright/jvm"
)

const defaultMinSDK = 24

// Dir is the folder of the project's Java roots, or "" when it has none.
func Dir(p *project.Project) (string, error) {
	m := p.Manifest
	if m.Java.Dir == "" {
		return jvm.FindDir(p.Dir), nil
	}
	dir := m.Resolve(m.Java.Dir)
	if !jvm.HasRoots(dir) {
		return "", m.Problem("java.dir", "there is no src/main/java, src/main/jvm or src/main/android in %s", dir).
			WithFix("set dir to the folder that holds src")
	}
	return dir, nil
}

// Headers is the folder of a tree's JNI headers, which is on every target's include path.
func Headers(v *variant.Variant) string { return v.Tree.Path("jni") }

// buildOf describes a variant's Java code. Its Dir is empty when the project's CMake code builds that itself.
func buildOf(v *variant.Variant) (jvm.Build, error) {
	dir, err := Dir(v.Project)
	if err != nil {
		return jvm.Build{}, err
	}
	if dir == "" {
		if slices.ContainsFunc(v.Defines, func(d variant.Define) bool { return strings.HasPrefix(d.From, "--build_java") }) {
			return jvm.Build{}, nil
		}
		return jvm.Build{}, noRoots(v)
	}
	h := v.Host
	chosen, isChosen := v.Toolchain.Tool("jdk")
	if isChosen {
		h = h.With("JAVA_HOME=" + chosen.Path)
	}
	jdk, err := jvm.FindJDK(h)
	if err != nil {
		return jvm.Build{}, err
	}
	if isChosen {
		jdk.From = strings.TrimPrefix(chosen.Why, "from ")
	}
	b := jvm.Build{Dir: dir, Release: v.Project.Manifest.Java.Release, JDK: jdk, Out: v.Tree.Path("java")}
	return b, b.Validate()
}

func noRoots(v *variant.Variant) error {
	return problem.New(problem.Usage, "the project has no Java code to build").WithFrom("--build_java").
		WithFound("no src/main/java in %s or in its java folder", v.Project.Dir).
		WithFix("set dir under [java] in crosswright.toml to the folder that holds src/main")
}

// androidTarget is what a variant's Android classes are checked against.
func androidTarget(v *variant.Variant, b jvm.Build) (target jvm.Android, warnings []string, err error) {
	sdk, err := android.FindSDK(v.Host, android.Locations{SDK: v.Flags.Value("android_sdk_path"), Projects: []string{v.Project.Dir, b.Dir}})
	// An Android variant's level is the one that its native code is built for.
	native, _ := strconv.Atoi(strings.TrimPrefix(v.Toolchain.Defines["ANDROID_PLATFORM"], "android-"))
	return jvm.Android{
		MinSDK: cmp.Or(v.Flags.Int("android_api", native), v.Project.Manifest.Android.MinSDK, defaultMinSDK),
		Jar:    sdk.AndroidJar, APIVersions: sdk.APIVersions, CheckOnly: !isAndroid(v),
	}, sdk.Warnings, err
}

func isAndroid(v *variant.Variant) bool { return v.Platform.OS == "android" }

// leader is the one of several ABIs whose tree holds the classes of them all.
func leader(abis []*variant.Variant) *variant.Variant {
	return slices.MinFunc(abis, func(a, b *variant.Variant) int { return strings.Compare(a.Platform.Name, b.Platform.Name) })
}
