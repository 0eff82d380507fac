package tests

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/crosswright/crosswright/buildsys/internal/tests/ctest"
	"github.com/crosswright/crosswright/buildsys/internal/tests/gtest"
)

// listTimeout is long enough for a large program to load under an emulator.
const listTimeout = time.Minute

// needsListFirst picks the programs whose cases must be known before the run.
// A plain run lists none, and so costs no more than CTest's own.
func (r *runner) needsListFirst(u *unit) bool {
	return u.sharded || u.skip != "" || slices.ContainsFunc(r.Rules, func(rule Rule) bool {
		return rule.mayMatchCase() || rule.Name == u.test.Name
	})
}

// needsListAfter picks the programs whose run left cases unaccounted for.
func (u *unit) needsListAfter() bool {
	return slices.ContainsFunc(u.parts, func(p *part) bool { return p.cutShort() || p.ranNothing() })
}

// listCases asks the chosen GoogleTest programs for their cases. CTest runs
// them, so that each has its own folder and variables.
func (r *runner) listCases(ctx context.Context, name string, chosen func(*unit) bool) error {
	units := slices.DeleteFunc(slices.Clone(r.units), func(u *unit) bool {
		return !u.google || u.listed || u.unlisted != "" || !chosen(u)
	})
	if len(units) == 0 {
		return nil
	}
	ro, err := r.newRound(name)
	if err != nil {
		return err
	}
	for _, u := range units {
		p := ro.add(u, "")
		properties := map[string][]string{}
		for _, kept := range []string{"WORKING_DIRECTORY", "ENVIRONMENT", "ENVIRONMENT_MODIFICATION"} {
			properties[kept] = p.test.Properties[kept]
		}
		p.test.Properties = properties
		p.test.SetTimeout(min(listTimeout, max(r.timeout(u), 10*time.Second)))
		// Listing writes a report too, which must not replace the one that the test asks for.
		p.test.Setenv("GTEST_OUTPUT", "")
		if u.wrapped {
			p.test.Argv = slices.Concat(p.test.Argv[:u.start], r.Emulator, []string{u.path, filterFlag + cmp.Or(u.filter, "*")})
		}
		p.test.Argv = slices.DeleteFunc(p.test.Argv, isOutputFlag)
		p.test.Argv = append(p.test.Argv, "--gtest_list_tests")
	}
	if err := ro.run(ctx, nil); err != nil {
		return err
	}
	for _, p := range ro.parts {
		switch u := p.unit; p.outcome.Status {
		case ctest.Passed:
			u.cases, u.listed = gtest.ParseList(p.outcome.Output), true
		case ctest.TimedOut:
			u.unlisted = "it did not answer within " + p.test.Timeout().String()
		default:
			u.unlisted = cmp.Or(tail(p.outcome.Output, 10), p.outcome.Detail, "it failed and printed nothing")
		}
	}
	return nil
}
