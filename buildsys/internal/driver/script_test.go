package driver

import (
	"testing"

	"github.com/crosswright/crosswright/internal/scripttest"
)

func TestToolchainsThroughTheProgram(t *testing.T) { scripttest.Run(t, "testdata/scripts", nil) }
