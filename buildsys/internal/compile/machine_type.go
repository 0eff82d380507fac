package compile

import "github.com/crosswright/crosswright/buildsys/internal/variant"

func checkMachineType(*variant.Variant) error { return nil }
