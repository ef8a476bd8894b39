package main

import (
	"context"

	"github.com/spf13/pflag"
)

func init() { register(emitCommand) }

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
	_, err = writePackage(dir, s)
	return err
}
