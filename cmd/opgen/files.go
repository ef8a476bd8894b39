package main

import (
	"bytes"
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/opgen/opgen/emit"
	"github.com/opgen/opgen/surrogate"
)

// A change is what one file needs for a folder to hold a generated package.
type change struct {
	path    string
	content []byte // nil to remove the file
	reason  string // as in "is missing"; empty if it alone would not be worth a change
}

// rewrites lists the files that a folder lacks, or holds in another version. It
// fails rather than touch a file that opgen did not write.
func rewrites(dir string, files map[string][]byte) ([]change, error) {
	var list []change
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path, want := filepath.Join(dir, name), files[name]
		switch have, err := os.ReadFile(path); {
		case errors.Is(err, fs.ErrNotExist):
			list = append(list, change{path, want, "is missing"})
		case err != nil:
			return nil, err
		case holds(have, want):
		case name == surrogate.LockFile && sameSurrogate(have, want):
		case name == surrogate.LockFile || emit.Generated(name, have):
			list = append(list, change{path, want, "is out of date or was edited"})
		default:
			return nil, fmt.Errorf("%s was not written by opgen, which needs that name; rename or remove it", path)
		}
	}
	return list, nil
}

// changes compares a folder with the package that it should hold. It fails rather
// than touch a file that opgen did not write, or clash with one.
func changes(dir string, files map[string][]byte) ([]change, error) {
	list, err := rewrites(dir, files)
	if err != nil {
		return nil, err
	}
	if err := emit.Clash(files, usersGo(dir)); err != nil {
		return nil, err
	}
	orphans, err := fs.Glob(os.DirFS(dir), emit.Prefix+"*")
	if err != nil {
		return nil, err
	}
	var placeholders []change // they go with the next other change
	for _, name := range orphans {
		if _, wanted := files[name]; !wanted {
			path := filepath.Join(dir, name)
			if have, err := os.ReadFile(path); err == nil && emit.Generated(name, have) {
				if holds(have, placeholder) {
					placeholders = append(placeholders, change{path: path})
				} else {
					list = append(list, change{path, successor(name), "is left over from an earlier surrogate"})
				}
			}
		}
	}
	if len(list) == 0 {
		return nil, nil
	}
	return append(list, placeholders...), nil
}

// holds reports whether a file has some content, whatever a checkout did to its line ends.
func holds(have, want []byte) bool {
	return bytes.Equal(have, want) || bytes.Equal(bytes.ReplaceAll(have, []byte("\r\n"), []byte("\n")), want)
}

var placeholder = []byte(emit.Marker + `

//go:build ignore

// This file is no longer needed, and may be deleted.
package unused
`)

// successor returns what takes the place of a file that is left over, or nil. The
// command go generate fails if a Go file that it has listed is gone.
func successor(name string) []byte {
	if os.Getenv("GOFILE") != "" && filepath.Ext(name) == ".go" {
		return placeholder
	}
	return nil
}

// sameSurrogate reports whether a lock file says what one just written does,
// though perhaps in an earlier format. It then stays as it is.
func sameSurrogate(lock, written []byte) bool {
	s, err := surrogate.ParseLock(surrogate.LockFile, lock)
	if err != nil {
		return false
	}
	rewritten, err := s.Lock()
	return err == nil && bytes.Equal(rewritten, written)
}

// usersGo returns the Go files that compile with the generated ones, by path.
// What cannot be read is left to the compiler.
func usersGo(dir string) map[string][]byte {
	files := map[string][]byte{}
	names, _ := fs.Glob(os.DirFS(dir), "*.go")
	for _, name := range names {
		path := filepath.Join(dir, name)
		compiled, _ := build.Default.MatchFile(dir, name)
		if text, err := os.ReadFile(path); err == nil && compiled && !emit.Generated(name, text) {
			files[path] = text
		}
	}
	return files
}

// apply makes the changes. It writes every file aside before it replaces any,
// so that a full disk leaves the previous package whole.
func apply(list []change) error {
	staged := func(c change) string {
		return filepath.Join(filepath.Dir(c.path), fmt.Sprintf(".%s.%d.tmp", filepath.Base(c.path), os.Getpid()))
	}
	for _, c := range list {
		if c.content != nil {
			defer os.Remove(staged(c))
			if err := os.WriteFile(staged(c), c.content, 0o666); err != nil {
				return err
			}
		}
	}
	for _, c := range list {
		var err error
		if c.content != nil {
			err = os.Rename(staged(c), c.path)
		} else if err = os.Remove(c.path); errors.Is(err, fs.ErrNotExist) {
			err = nil // another build of this folder was quicker
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// packageFiles returns the generated files of a surrogate, and its lock file.
func packageFiles(s *surrogate.Surrogate) (map[string][]byte, error) {
	files, err := emit.Package(s)
	if err != nil {
		return nil, err
	}
	files[surrogate.LockFile], err = s.Lock()
	return files, err
}

// writePackage brings a folder up to date with a surrogate, and reports whether it was not.
func writePackage(dir string, s *surrogate.Surrogate) (changed bool, err error) {
	files, err := packageFiles(s)
	if err != nil {
		return false, err
	}
	list, err := changes(dir, files)
	if err != nil || len(list) == 0 {
		return false, err
	}
	marks, err := markFolded(dir)
	if err != nil {
		return false, err
	}
	return true, apply(append(list, marks...))
}
