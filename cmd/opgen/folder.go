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
// Its spec or its lock file stands for it too.
func folder(args []string) (string, error) {
	switch len(args) {
	case 0:
		return ".", nil
	case 1:
		if name := filepath.Base(args[0]); name == spec.File || name == surrogate.LockFile {
			return filepath.Dir(args[0]), nil
		}
		return args[0], nil
	}
	return "", usagef("expected one folder, not %d arguments", len(args))
}

// folders returns the folders that some arguments name. As for the go command,
// DIR/... names all below DIR, but for testdata, vendor and hidden ones.
func folders(args []string) (dirs []string, err error) {
	if len(args) == 0 {
		return []string{"."}, nil
	}
	for _, arg := range args {
		if filepath.Base(arg) != "..." {
			dirs = append(dirs, arg)
			continue
		}
		root, before := filepath.Dir(arg), len(dirs)
		err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			switch name := filepath.Base(path); {
			case err != nil:
				return fmt.Errorf("%s: %w", arg, err)
			case entry.IsDir() && path != "." && (name == "testdata" || name == "vendor" || name[0] == '.' || name[0] == '_'):
				return fs.SkipDir
			case name == spec.File:
				dirs = append(dirs, filepath.Join(root, filepath.Dir(path)))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if len(dirs) == before {
			return nil, fmt.Errorf("%s matches no folder with an %s", arg, spec.File)
		}
	}
	return dirs, nil
}

// loadSpec reads the spec of the folder that args names.
func loadSpec(args []string) (*spec.Spec, error) {
	dir, err := folder(args)
	if err != nil {
		return nil, err
	}
	s, err := spec.Load(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist; %s", filepath.Join(dir, spec.File), remedy(dir, spec.File, "opgen init writes one"))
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
		return nil, fmt.Errorf("%s: %w; %s", path, fs.ErrNotExist, remedy(dir, surrogate.LockFile, "opgen generate writes it"))
	}
	return s, err
}

// remedy says what to do about a file that a folder lacks: the usual thing,
// unless it looks like a slip.
func remedy(dir, file, usual string) string {
	has := func(pattern string) []string {
		matches, _ := fs.Glob(os.DirFS(dir), pattern)
		return matches
	}
	switch below := has("*/" + file); {
	case has(".") == nil:
		return "there is no folder " + dir
	case has(spec.File) != nil:
		return usual
	case has("opgen.yml") != nil:
		return "rename opgen.yml to " + spec.File
	case below != nil:
		return "name the package's folder, such as " + filepath.Join(dir, filepath.Dir(below[0]))
	}
	return usual
}

// printJSON prints a command's result for --json.
func printJSON(result any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}
