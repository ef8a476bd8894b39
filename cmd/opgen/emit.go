package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/opgen/opgen/surrogate"
)

var emitCommand = &command{
	name:    "emit",
	args:    "[DIR]",
	summary: "Write the package from the lock file alone",
	details: "It reads neither the spec nor the model, and gives the same bytes on every platform.",
	example: "opgen emit ./well",
	setup:   func(*pflag.FlagSet) action { return runEmit },
}

func runEmit(_ context.Context, args []string) error {
	dir, err := folder(args)
	if err != nil {
		return err
	}
	s, err := loadLock(args)
	if err != nil {
		return err
	}
	return emitLocked(dir, s)
}

// emitLocked writes the package of a surrogate that was built earlier.
func emitLocked(dir string, s *surrogate.Surrogate) error {
	changed, err := writePackage(dir, s)
	if changed && err == nil {
		fmt.Fprintf(os.Stderr, "Wrote package %s from its lock file.\n", s.Package)
	}
	return err
}
