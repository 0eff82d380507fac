package teststage_test

import (
	"testing"

	"github.com/crosswright/crosswright/internal/scripttest"
)

func TestScripts(t *testing.T) { scripttest.Run(t, "testdata", nil) }
