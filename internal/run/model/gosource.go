package model

import (
	"bytes"
	"cmp"
	"fmt"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/opgen/opgen/builder/spec"
)

// ownModule is covered by its text, as its version changes with every release.
const ownModule = "github.com/opgen/opgen"

// loadGo returns a Go model's package and then its dependencies outside the
// standard library. They are listed for one platform, wherever opgen runs.
func loadGo(s *spec.Spec) ([]*packages.Package, error) {
	fail := func(format string, args ...any) error { return s.Errorf(&s.Model.Go, format, args...) }
	importPath, _ := s.Model.GoFunction()
	roots, err := packages.Load(&packages.Config{
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedEmbedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
		Dir:  s.Dir(),
		Env:  append(os.Environ(), "GOOS=linux", "GOARCH=amd64", "GOAMD64=v1", "CGO_ENABLED=1"),
	}, "pattern="+importPath)
	const where = "A Go model must be in the module of the spec's folder, or in one that it requires; its path begins with that module's"
	switch {
	case err != nil:
		return nil, fail("cannot load %s: %v", importPath, err)
	case len(roots) != 1:
		return nil, fail("cannot load %s. %s", importPath, where)
	case roots[0].Module == nil && len(roots[0].Errors) > 0:
		return nil, fail("cannot load %s: %s\n%s", importPath, roots[0].Errors[0].Msg, where)
	}
	root := roots[0]
	own, _ := os.Stat(s.Dir())
	var list []*packages.Package
	for p := range packages.Postorder(roots) {
		dir, _ := os.Stat(p.Dir)
		switch generated := os.SameFile(own, dir); {
		case generated && p == root:
			return nil, fail("the model is in the generated package, which must build without it; move the model to another package")
		case generated:
			return nil, fail("the model's package imports the generated package %s, directly or not; move the model to a package that does not", p.PkgPath)
		case len(p.Errors) > 0 && len(p.GoFiles)+len(p.IgnoredFiles) == 0:
			return nil, fail("cannot load %s: %s", p.ID, p.Errors[0].Msg)
		case p.Module != nil && p != root:
			list = append(list, p)
		}
	}
	if root.Name == "main" {
		return nil, fail("the model is in a main package, which cannot be imported; move it to another package")
	}
	slices.SortFunc(list, func(a, b *packages.Package) int { return strings.Compare(a.ID, b.ID) })
	return append([]*packages.Package{root}, list...), nil
}

// isLocal reports whether a package is in a module that has no version to go by.
func isLocal(p *packages.Package) bool {
	return p.Module != nil && cmp.Or(p.Module.Replace, p.Module).Version == ""
}

func (m goModel) fingerprint(d *digest) {
	s := m.spec
	d.add("go", s.Model.Go)
	list, err := loadGo(s)
	d.fail(err)
	for _, p := range list {
		if p.Module == nil {
			continue
		}
		if !isLocal(p) && p.Module.Path != ownModule {
			module := cmp.Or(p.Module.Replace, p.Module)
			d.add(p.ID, module.Path, module.Version)
			continue
		}
		files := slices.Concat(p.GoFiles, p.OtherFiles, p.IgnoredFiles)
		slices.Sort(files)
		for _, path := range files {
			switch {
			case strings.HasSuffix(path, "_test.go"):
			case strings.HasSuffix(path, ".go"):
				d.addGoFile(p.ID, path)
			default:
				d.addFile(p.ID, path)
			}
		}
		for _, path := range p.EmbedFiles {
			name, _ := filepath.Rel(p.Dir, path)
			d.addFile(p.ID+"/"+filepath.ToSlash(name), path)
		}
	}
}

var (
	directive = regexp.MustCompile(`^//(go:(build|embed|linkname|debug)|export) `)
	cgoImport = regexp.MustCompile(`(?m)^\s*(import\s+)?"C"`)
)

// addGoFile covers a file's tokens, and those comments that the compiler reads.
func (d *digest) addGoFile(label, path string) {
	source, err := os.ReadFile(path)
	d.fail(err)
	preambleEnd := 0 // cgo reads the comments before import "C"
	if bytes.Contains(source, []byte(`"C"`)) {
		if match := cgoImport.FindIndex(source); match != nil {
			preambleEnd = match[1]
		}
	}
	var (
		s      scanner.Scanner
		file   = token.NewFileSet().AddFile(path, -1, len(source))
		tokens []string
	)
	s.Init(file, source, nil, scanner.ScanComments)
	for at, kind, text := s.Scan(); kind != token.EOF; at, kind, text = s.Scan() {
		switch last := len(tokens) - 1; {
		case text == "//go:build ignore":
			return
		case kind == token.COMMENT && !directive.MatchString(text) && (last < 0 || file.Offset(at) >= preambleEnd):
		case (kind == token.RBRACE || kind == token.RPAREN) && last >= 0 && (tokens[last] == ";" || tokens[last] == ","):
			tokens[last] = kind.String() // however the lines are broken
		case kind.IsOperator():
			tokens = append(tokens, kind.String())
		default:
			tokens = append(tokens, text)
		}
	}
	if len(tokens) > len([]string{"package", "name", ";"}) {
		fmt.Fprintf(d, "%q %q\n", label, tokens)
	}
}
