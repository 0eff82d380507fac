package manifest

import (
	"errors"

	"github.com/crosswright/crosswright/buildsys/internal/when"
)

// Tests is the [tests] table.
type Tests struct {
	Timeout   int         `toml:"timeout" doc:"The time limit of each test, in seconds."`
	Shard     []string    `toml:"shard" doc:"GoogleTest binaries to split over the cores."`
	Skip      []Skip      `toml:"skip" doc:"Tests to leave out."`
	Tolerance []Tolerance `toml:"tolerance" doc:"Tolerances, which tests read from the JSON file named by CROSSWRIGHT_TOLERANCES."`
}

// Skip is a [[tests.skip]] table.
type Skip struct {
	Name   string         `toml:"name" required:"true" doc:"A CTest test, or a GoogleTest case inside one. * and ? are wildcards."`
	Reason string         `toml:"reason" required:"true" doc:"Why the test is left out."`
	When   when.Condition `toml:"when" doc:"Skip only where all of this holds."`
}

// Tolerance is a [[tests.tolerance]] table.
type Tolerance struct {
	Name     string         `toml:"name" required:"true" doc:"The test that it is for."`
	Absolute *float64       `toml:"absolute" doc:"The absolute error allowed."`
	Relative *float64       `toml:"relative" doc:"The relative error allowed."`
	Reason   string         `toml:"reason" required:"true" doc:"Why the test needs it."`
	When     when.Condition `toml:"when" doc:"Apply only where all of this holds."`
}

func (m *Manifest) checkTests() error {
	var faults []error
	for i, rule := range m.Tests.Skip {
		faults = append(faults, m.checkWhen(item("tests.skip", i)+".when", rule.When))
	}
	for i, rule := range m.Tests.Tolerance {
		faults = append(faults, m.checkWhen(item("tests.tolerance", i)+".when", rule.When))
	}
	return errors.Join(faults...)
}
