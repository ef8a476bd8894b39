// Package bundle copies into another package those declarations of a Go
// package, and of its assembly, that some code reaches. It then renames them,
// so that they can share that package with other code.
//
// It goes by names alone, which needs no compiler and covers all build
// constraints at once. It may keep too much, but never too little.
package bundle

import (
	"fmt"
	"go/format"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// A Source is a parsed package.
type Source struct{ files []*file }

// A file holds the declarations of an assembly file, or of all Go files that
// have one build constraint.
type file struct {
	name         string
	header       string // the build constraint, and in assembly the includes
	declarations []*declaration
}

// A declaration is a piece of text that is copied whole or not at all.
type declaration struct {
	text string

	// It is needed once one of its names is reached, and its receiver if it has
	// one. A method's name starts with a dot.
	names    []string
	receiver string

	uses    []string
	imports []string
}

// Parse reads a package.
func Parse(files fs.FS) (*Source, error) {
	names, err := fs.Glob(files, "*")
	if err != nil {
		return nil, err
	}
	s := &Source{}
	var goFiles []*goFile
	for _, name := range names {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		// opgen itself may have been built from a checkout with CRLF line ends.
		source := strings.ReplaceAll(string(text), "\r\n", "\n")
		if path.Ext(name) == ".s" {
			s.files = append(s.files, parseAssembly(name, source))
			continue
		}
		f, err := parseGo(name, source)
		if err != nil {
			return nil, err
		}
		goFiles = append(goFiles, f)
	}
	s.addGo(goFiles)
	return s, nil
}

// Copy returns the files that the roots reach, as part of the named package, by
// the ends of their names: ".go", "_amd64.go", "_cpu_amd64.s" and so on.
// A root is a name, or a method's name after a dot. An init function comes with
// the first name that it mentions.
func (s *Source) Copy(pkg string, roots []string) (map[string][]byte, error) {
	kept := s.reach(roots)
	copied := map[string][]byte{}
	for _, f := range s.files {
		var body, imports []string
		for _, d := range f.declarations {
			if kept[d] {
				body, imports = append(body, d.text), append(imports, d.imports...)
			}
		}
		if body == nil {
			continue
		}
		if path.Ext(f.name) == ".s" {
			copied[f.name] = []byte(f.header + "\n\n" + strings.Join(body, "\n\n") + "\n")
			continue
		}
		text := f.header + "\n\npackage " + pkg + "\n\n"
		if imports = slices.Compact(slices.Sorted(slices.Values(imports))); imports != nil {
			text += "import (\n" + strings.Join(imports, "\n") + "\n)\n\n"
		}
		var err error
		if copied[f.name], err = format.Source([]byte(text + strings.Join(body, "\n\n"))); err != nil {
			return nil, fmt.Errorf("%s: %w", f.name, err)
		}
	}
	return copied, nil
}

// reach returns the declarations that are needed.
func (s *Source) reach(roots []string) map[*declaration]bool {
	// Packages fmt and errors call these methods.
	reached := map[string]bool{"": true, ".Error": true, ".Unwrap": true, ".String": true}
	add := func(names []string) {
		for _, name := range names {
			reached[name] = true
		}
	}
	add(roots)
	kept := map[*declaration]bool{}
	for before := -1; before < len(kept); {
		before = len(kept)
		for _, f := range s.files {
			for _, d := range f.declarations {
				needed := slices.ContainsFunc(d.names, func(name string) bool { return reached[name] })
				if needed && reached[d.receiver] && !kept[d] {
					kept[d] = true
					add(d.uses)
				}
			}
		}
	}
	return kept
}
