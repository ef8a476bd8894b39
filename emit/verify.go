package emit

import (
	"bytes"
	"cmp"
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
)

// verify type-checks the package and its test as Go 1.22 for amd64. So as to
// need no Go installation, it takes uses of the standard library on trust.
func (g *generator) verify() error {
	target := build.Context{GOOS: "linux", GOARCH: "amd64", Compiler: "gc", JoinPath: path.Join}
	target.OpenFile = func(name string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(g.files[name])), nil }
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range slices.Sorted(maps.Keys(g.files)) {
		if match, _ := target.MatchFile(".", name); !match || path.Ext(name) != ".go" {
			continue
		}
		file, err := parser.ParseFile(positions, name, g.files[name], parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	var first error
	config := types.Config{GoVersion: "go1.22", Importer: trusting{}, Error: func(err error) {
		if !strings.Contains(err.Error(), errTrusted.Error()) {
			first = cmp.Or(first, err)
		}
	}}
	config.Check(g.Package, positions, files, nil) // its errors go to config.Error
	return first
}

// trusting imports only package unsafe. After a failed import the type checker
// is silent about whatever depends on it.
type trusting struct{}

var errTrusted = errors.New("taken on trust")

func (trusting) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	return nil, errTrusted
}
