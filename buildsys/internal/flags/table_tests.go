package flags

func testFlags() []Flag {
	return []Flag{
		{Name: "ctest_timeout", BuildPy: true, Arity: One, Kind: Int, Value: "SECONDS", Help: "The time limit of each test."},
		{Name: "junit", Arity: One, Kind: Path, Value: "FILE", Help: "Write a JUnit report."},
		{Name: "run_skipped", Help: "Run the tests that rules skip too, and list the rules that are no longer needed."},
		{Name: "gpu_device_id", Arity: One, Kind: Int, Value: "N", Help: "The GPU that tests run on."},
		{Name: "validate", Help: "With gen-doc: check the docs, and write nothing to the source."},
	}
}
