package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/surrogate"
)

// folder returns the package's folder from a command's remaining arguments.
func folder(args []string) (string, error) {
	switch len(args) {
	case 0:
		return ".", nil
	case 1:
		return args[0], nil
	}
	return "", usagef("expected one folder, not %d arguments", len(args))
}

// loadSpec reads the spec of the folder that args names.
func loadSpec(args []string) (*spec.Spec, error) {
	dir, err := folder(args)
	if err != nil {
		return nil, err
	}
	s, err := spec.Load(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist; opgen init writes one", filepath.Join(dir, spec.File))
	}
	if mistakes, ok := errors.AsType[spec.Errors](err); ok && len(mistakes) > 1 {
		return nil, fmt.Errorf("the spec has %d mistakes:\n%w", len(mistakes), err)
	}
	return s, err
}

// loadLock reads the lock file of the folder that args names.
func loadLock(args []string) (*surrogate.Surrogate, error) {
	dir, err := folder(args)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, surrogate.LockFile)
	s, err := surrogate.ReadLock(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; opgen generate writes it", path, fs.ErrNotExist)
	}
	return s, err
}

// printJSON prints a command's result for --json.
func printJSON(result any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}
