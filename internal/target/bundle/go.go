package bundle

import (
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"strings"
)

type goFile struct {
	name, source string
	syntax       *ast.File
}

func parseGo(name, source string) (*goFile, error) {
	syntax, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ParseComments)
	return &goFile{name, source, syntax}, err
}

func (f *goFile) offset(p token.Pos) int { return int(p - f.syntax.FileStart) }

// constraint returns the file's go:build line, if it has one.
func (f *goFile) constraint() string {
	for line := range strings.Lines(f.source[:f.offset(f.syntax.Package)]) {
		if constraint.IsGoBuild(line) {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

// architecture matches the end of a file's name, with the part that constrains it.
var architecture = regexp.MustCompile(`(_amd64|_arm64)?\.go$`)

// addGo merges the files that have one constraint.
func (s *Source) addGo(files []*goFile) {
	groups, taken := map[string]*file{}, map[string]bool{}
	for _, f := range files {
		ending := architecture.FindString(f.name)
		key := f.constraint() + ending
		if groups[key] == nil {
			if taken[ending] || ending == ".go" && f.constraint() != "" {
				ending = "_" + f.name
			}
			groups[key], taken[ending] = &file{name: ending, header: f.constraint()}, true
			s.files = append(s.files, groups[key])
		}
		for _, d := range f.syntax.Decls {
			groups[key].declarations = append(groups[key].declarations, f.declaration(d))
		}
	}
}

// declared returns the names that a declaration gives.
func declared(d ast.Decl) (names []string) {
	if function, ok := d.(*ast.FuncDecl); ok {
		if function.Recv != nil {
			return []string{"." + function.Name.Name}
		}
		return []string{function.Name.Name}
	}
	for _, spec := range d.(*ast.GenDecl).Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name.Name)
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				if name.Name != "_" {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

// docOf returns a declaration's comment, or nil.
func docOf(d ast.Decl) *ast.CommentGroup {
	if function, ok := d.(*ast.FuncDecl); ok {
		return function.Doc
	}
	return d.(*ast.GenDecl).Doc
}

// importName returns the name by which a file knows a package.
func importName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	return path.Base(strings.Trim(spec.Path.Value, `"`))
}

func (f *goFile) declaration(syntax ast.Decl) *declaration {
	d := &declaration{names: declared(syntax), uses: Uses(syntax)}
	if function, ok := syntax.(*ast.FuncDecl); ok && function.Recv != nil {
		d.receiver = Uses(function.Recv.List[0].Type)[0]
	} else if ok && function.Name.Name == "init" {
		d.names = Uses(function.Body)[:1]
	}
	start := syntax.Pos()
	if doc := docOf(syntax); doc != nil {
		start = doc.Pos()
	}
	d.text = f.source[f.offset(start):f.offset(syntax.End())]

	ast.Inspect(syntax, func(n ast.Node) bool {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			for _, spec := range f.syntax.Imports {
				if id, ok := selector.X.(*ast.Ident); ok && id.Name == importName(spec) {
					d.imports = append(d.imports, spec.Path.Value)
				}
			}
		}
		return true
	})
	return d
}

// Uses returns the names that some code may refer to, in order, as roots for
// [Source.Copy].
func Uses(code ast.Node) (names []string) {
	walk(code, func(id *ast.Ident, member bool) {
		if member {
			names = append(names, "."+id.Name)
		} else {
			names = append(names, id.Name)
		}
	})
	return names
}

// walk visits identifiers in order. Members are the names of fields and
// methods, which never refer to the package's scope. So the source must not
// select an embedded field, nor use a constant as a key in a literal.
func walk(code ast.Node, visit func(id *ast.Ident, member bool)) {
	members := map[ast.Node]bool{}
	declare := func(list *ast.FieldList) {
		for _, field := range list.List {
			for _, name := range field.Names {
				members[name] = true
			}
		}
	}
	ast.Inspect(code, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			members[n.Sel] = true
		case *ast.KeyValueExpr:
			members[n.Key] = true
		case *ast.FuncDecl:
			members[n.Name] = n.Recv != nil
		case *ast.StructType:
			declare(n.Fields)
		case *ast.InterfaceType:
			declare(n.Methods)
		case *ast.Ident:
			visit(n, members[n])
		}
		return true
	})
}
