package bundle

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"
)

// parseAll parses the Go files among some, in the order of their names.
func parseAll(files map[string][]byte) (parsed []*goFile, err error) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Ext(name) == ".go" {
			f, err := parseGo(name, string(files[name]))
			if err != nil {
				return nil, err
			}
			parsed = append(parsed, f)
		}
	}
	return parsed, nil
}

// declares returns the names that the file adds to its package's scope, in order.
func (f *goFile) declares() []string { return slices.Sorted(maps.Keys(f.syntax.Scope.Objects)) }

// globals visits in order the identifiers that are neither members nor local.
// The parser's own resolution tells, under any build constraint and without
// the imported packages.
func (f *goFile) globals(code ast.Node, visit func(*ast.Ident)) {
	walk(code, func(id *ast.Ident, member bool) {
		if !member && (id.Obj == nil || id.Obj == f.syntax.Scope.Lookup(id.Name)) {
			visit(id)
		}
	})
}

// Clash returns an error if other files of a package declare a name that its
// own declare too, or hide a predeclared one that those use. Files of another
// package, or that do not parse, are left to the compiler.
func Clash(own, others map[string][]byte) error {
	if len(others) == 0 {
		return nil
	}
	parsed, err := parseAll(own)
	if err != nil {
		return err
	}
	needed := map[string]string{} // with the reason
	for _, f := range parsed {
		for _, name := range f.declares() {
			needed[name] = "is also declared by " + f.name
		}
		for _, d := range f.syntax.Decls {
			f.globals(d, func(id *ast.Ident) {
				if types.Universe.Lookup(id.Name) != nil {
					needed[id.Name] = "hides Go's own from " + f.name
				}
			})
		}
	}
	for _, file := range slices.Sorted(maps.Keys(others)) {
		f, err := parseGo(file, string(others[file]))
		if err != nil || f.syntax.Name.Name != parsed[0].syntax.Name.Name {
			continue
		}
		for _, name := range f.declares() {
			if reason := needed[name]; reason != "" {
				line := 1 + strings.Count(f.source[:f.offset(f.syntax.Scope.Lookup(name).Pos())], "\n")
				return fmt.Errorf("%s:%d: %s %s; rename it, or move it to another package", file, line, name, reason)
			}
		}
	}
	return nil
}
