// Package paths finds the files that a spec names, relative to its folder dir,
// and their places in the folder of a run.
package paths

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Resolve returns the location of a path.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, filepath.FromSlash(path))
}

// Match expands wildcards in the last element of a path. A path that exists,
// or that matches nothing, stands for itself.
func Match(dir, pattern string) (names []string) {
	if _, err := os.Stat(Resolve(dir, pattern)); err != nil {
		folder, base := filepath.Split(pattern)
		matches, _ := fs.Glob(os.DirFS(Resolve(dir, folder)), base)
		for _, name := range slices.DeleteFunc(matches, Incidental) {
			names = append(names, folder+name)
		}
	}
	if names == nil {
		return []string{pattern}
	}
	return names
}

// Incidental reports whether editors, interpreters or systems leave files of
// that name about.
func Incidental(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") || name == "__pycache__" || name == "Thumbs.db"
}

// Within reports whether a path is a folder, or lies in it.
func Within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// A Placement takes a path relative to the spec to one in a run's folder.
type Placement struct{ From, To string }

// Placements says where files to copy or link go. As in cp, those that a
// pattern such as case/* matches go to the top of the folder.
func Placements(dir string, patterns ...string) (all []Placement) {
	for _, pattern := range patterns {
		for _, name := range Match(dir, pattern) {
			if name == pattern {
				all = append(all, Placement{name, placed(name)})
			} else {
				all = append(all, Placement{name, filepath.Base(name)})
			}
		}
	}
	return all
}

// placed keeps a path relative to the spec, unless it leads outside.
func placed(path string) string {
	if path = filepath.Clean(path); filepath.IsLocal(path) {
		return path
	}
	return filepath.Base(path)
}

// PlacedDeck is where a filled template goes: its own place, less the suffix .tmpl.
func PlacedDeck(path string) string { return strings.TrimSuffix(placed(path), ".tmpl") }
