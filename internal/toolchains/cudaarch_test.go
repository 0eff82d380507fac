package toolchains

import (
	"strings"
	"testing"
)

func (m *machine) askFor(release, architectures string) Request {
	return with(useCUDA(m.toolkit("kit", release)), func(r *Request) { r.CUDA.Architectures = architectures })
}

func TestArchitecturesAreSpelledForCMake(t *testing.T) {
	m := newMachine(t)
	for asked, want := range map[string]string{
		"8.6, sm_90a compute_75": "86;90a;75-virtual",
		"80-real;80-virtual":     "80",
		"all-major":              "50-real;60-real;70-real;80-real;90",
		"off":                    "OFF",
	} {
		m.defines(m.accepts(m.askFor("12.4", asked)), architecturesVariable, want)
	}
	m.refuses(m.askFor("12.4", "80;ampere"), `"ampere" is not a CUDA architecture`)
	m.refuses(m.askFor("12.4", ";"), "is not a CUDA architecture")
	m.refuses(with(m.askFor("13.0", "80"), func(r *Request) { r.Defines = map[string]string{architecturesVariable: "52"} }),
		"architecture 52", "-D CMAKE_CUDA_ARCHITECTURES=52")
}

func TestAFamilySuffixNeedsACMakeThatKnowsIt(t *testing.T) {
	m := newMachine(t)
	m.script("bin/cmake", "echo cmake version 3.25.1")
	m.refuses(m.askFor("13.0", "100f-real"), "CMake 3.25.1 does not know the architecture 100f")
	m.script("bin/cmake", "echo cmake version 4.4.0")
	m.defines(m.accepts(m.askFor("13.0", "100f-real")), architecturesVariable, "100f-real")
}

func TestAProjectsDefaultLosesWhatTheToolkitDropped(t *testing.T) {
	m := newMachine(t)
	m.file("project/CMakeLists.txt", "# set(CMAKE_CUDA_ARCHITECTURES 30)\nif(NOT CMAKE_CUDA_ARCHITECTURES)\n  set(CMAKE_CUDA_ARCHITECTURES 52 \"75;80\")\nendif()")
	inProject := func(r *Request) { r.Source = m.path("project") }
	m.defines(m.accepts(with(m.askFor("12.4", ""), inProject)), architecturesVariable, "")
	toolchain := m.accepts(with(m.askFor("13.0", ""), inProject))
	m.defines(toolchain, architecturesVariable, "75;80")
	m.holds(toolchain.Warnings, "dropped 52 from the project's default")
}

func TestNativeIsResolvedAgainstTheGPUs(t *testing.T) {
	m := newMachine(t)
	request := m.askFor("12.4", "native")
	m.refuses(request, "needs an NVIDIA GPU, and none was found")
	m.script("bin/nvidia-smi", "echo No devices were found; exit 6")
	m.refuses(request, "needs an NVIDIA GPU")
	m.script("bin/nvidia-smi", "echo hello")
	m.refuses(request, "cannot list the GPUs with "+m.path("bin/nvidia-smi"))

	m.script("bin/nvidia-smi", "echo '0, NVIDIA A100, 8.0, 570.1'; echo '1, NVIDIA L4, 8.9, 570.1'")
	m.defines(m.accepts(request), architecturesVariable, "80-real;89-real")
	m.script("bin/nvidia-smi", "echo '0, NVIDIA GeForce RTX 5080, 12.0, 570.1'")
	m.refuses(request, "cannot compile for architecture 120", "CUDA 12.8 or newer", "90-virtual")
}

func TestTheGPUsThatAListLeavesOutAreNamed(t *testing.T) {
	m := newMachine(t)
	toolchain := m.accepts(m.askFor("12.4", "52-real;61-real;75-real;86-real;89-real;90-virtual"))
	m.holds(toolchain.Notes, "leave out 50 (GTX 750), 60 (P100), 70 (V100), 80 (A100)]", "120 (RTX 50)")
	m.holds(toolchain.Needs, "{nvidia-driver >= 525.60.13}", "{cuda 12.4}", "90-virtual")
	m.holds(m.accepts(m.askFor("12.4", "90-virtual")).Needs, "{nvidia-driver >= 550.54.14}")
}

func TestWhatTheProjectReallyCompilesForIsConfirmed(t *testing.T) {
	m := newMachine(t)
	asked, open := m.accepts(m.askFor("12.4", "80")), m.accepts(m.askFor("12.4", ""))
	_, err := asked.ConfirmCUDA([]string{`"--generate-code=arch=compute_80,code=[compute_80,sm_80]"`})
	m.must(err)
	_, err = asked.ConfirmCUDA([]string{"-gencode arch=compute_70,code=sm_70"})
	m.holds(err, "ignores the CUDA architectures", "it compiles for 70-real")
	_, err = open.ConfirmCUDA([]string{"-arch=sm_35"})
	m.holds(err, "cannot compile for architecture 35")
	built, err := open.ConfirmCUDA([]string{"-O2", "-arch=sm_86"})
	m.must(err)
	m.holds(built.Needs, "{cuda-architectures 86}")
}

func TestAProjectsOwnKeywordsAreResolvedToo(t *testing.T) {
	m := newMachine(t)
	request := m.askFor("12.4", "")
	built, err := m.accepts(request).ConfirmCUDA([]string{"-arch=all-major"})
	m.must(err)
	m.holds(built.Needs, "{cuda-architectures 50-real;60-real;70-real;80-real;90}")
	_, err = m.accepts(request).ConfirmCUDA([]string{"-g -arch=native"})
	m.holds(err, "needs an NVIDIA GPU", "the project's own CMake files")

	m.script("bin/nvidia-smi", "echo '0, NVIDIA L4, 8.9, 570.1'")
	built, err = m.accepts(request).ConfirmCUDA([]string{"-g -arch=native"})
	m.must(err)
	m.holds(built.Needs, "{cuda-architectures 89-real}")
	m.script("bin/nvidia-smi", "echo '0, NVIDIA GeForce RTX 5080, 12.0, 570.1'")
	_, err = m.accepts(request).ConfirmCUDA([]string{"-g -arch=native"})
	m.holds(err, "cannot compile for architecture 120")
}

func TestArchitecturesThatNoSourceTakesAreWarnedOf(t *testing.T) {
	m := newMachine(t)
	built, err := m.accepts(m.askFor("12.4", "80")).ConfirmCUDA(nil)
	m.must(err)
	m.holds(built.Warnings, "--cuda_architectures 80 may do nothing")
}

func TestAProjectsDefaultIsReadHoweverItIsSaved(t *testing.T) {
	m := newMachine(t)
	request := with(m.askFor("13.0", ""), func(r *Request) { r.Source = m.path("project") })
	for _, text := range []string{
		"set(CMAKE_CUDA_ARCHITECTURES 52 80)",
		"\ufeff# set(CMAKE_CUDA_ARCHITECTURES 35)\r\n\r\nSET(CMAKE_CUDA_ARCHITECTURES\r\n  52 # old\r\n  80\r\n)\r\n",
		"#[[\nset(CMAKE_CUDA_ARCHITECTURES 35)\n]]\nset(CMAKE_CUDA_ARCHITECTURES \"52;80\" CACHE STRING \"\")\n",
	} {
		m.file("project/CMakeLists.txt", text)
		m.defines(m.accepts(request), "CMAKE_CUDA_ARCHITECTURES", "80")
	}
}

func FuzzParseGPUs(f *testing.F) {
	f.Add("0, NVIDIA A100, PCIe, 8.0, 570.1\r\n")
	f.Fuzz(func(t *testing.T, output string) {
		gpus, _ := parseGPUs(output)
		for _, gpu := range gpus {
			if gpu.Index < 0 || !strings.Contains(gpu.Compute, ".") {
				t.Errorf("got %+v", gpu)
			}
		}
	})
}
