package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/opgen/opgen/builder"
	"github.com/opgen/opgen/surrogate"
)

var checkCommand = &command{
	name:    "check",
	args:    "[--json] [DIR | DIR/...]...",
	summary: "Fail if the lock file or the package is stale, edited or orphaned",
	details: "It runs no model, needs no run store and writes nothing, so it suits CI.\n" +
		"Where there is a store, it also fails if the solver or a file near it has changed.\n" +
		"DIR/... stands for every folder with an opgen.yaml, in or below DIR.",
	example: "opgen check ./...",
	setup: func(flags *pflag.FlagSet) action {
		asJSON := flags.Bool("json", false, "print the result as JSON")
		return func(_ context.Context, args []string) error { return runCheck(args, *asJSON) }
	},
}

// A finding is one way in which a folder differs from what generate would leave.
type finding struct {
	Path    string `json:"path"`
	Problem string `json:"problem"`
}

func runCheck(args []string, asJSON bool) error {
	dirs, err := folders(args)
	if err != nil {
		return err
	}
	findings := []finding{}
	for _, dir := range dirs {
		found, err := check([]string{dir})
		if err != nil {
			return err
		}
		findings = append(findings, found...)
	}
	if asJSON {
		err = printJSON(map[string]any{"current": len(findings) == 0, "findings": findings})
	} else {
		for _, f := range findings {
			fmt.Println(f.Path, f.Problem)
		}
	}
	if err == nil && len(findings) > 0 {
		return fmt.Errorf("the package is not up to date; run opgen generate")
	}
	return err
}

func check(args []string) ([]finding, error) {
	s, err := loadSpec(args)
	if err != nil {
		return nil, err
	}
	locked, err := loadLock(args)
	if err != nil {
		return nil, err
	}
	cause, err := builder.Inspect(s, locked)
	if err != nil {
		return nil, err
	}
	var findings []finding
	if cause.Stale() {
		findings = append(findings, finding{filepath.Join(s.Dir(), surrogate.LockFile), "is stale: " + cause.String()})
	} else {
		builder.Relabel(s, locked)
	}
	files, err := packageFiles(locked)
	if err != nil {
		return nil, err
	}
	list, err := changes(s.Dir(), files)
	for _, c := range list {
		if c.reason != "" {
			findings = append(findings, finding{c.path, c.reason})
		}
	}
	return findings, err
}
