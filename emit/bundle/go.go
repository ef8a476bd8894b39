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
	syntax, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ParseComments|parser.SkipObjectResolution)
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
			groups[key].declarations = append(groups[key].declarations, s.declaration(f, d))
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

// declaration returns a declaration as the copy spells it.
func (s *Source) declaration(f *goFile, syntax ast.Decl) *declaration {
	d := &declaration{origin: f.name}
	for _, name := range declared(syntax) {
		d.names = append(d.names, s.spell(name))
	}
	var doc *ast.CommentGroup
	switch syntax := syntax.(type) {
	case *ast.GenDecl:
		doc = syntax.Doc
	case *ast.FuncDecl:
		if doc = syntax.Doc; syntax.Recv != nil {
			d.receiver = s.spell(Uses(syntax.Recv.List[0].Type)[0])
		}
	}

	var text strings.Builder
	if doc != nil {
		text.WriteString(s.comment(f.source[f.offset(doc.Pos()):f.offset(syntax.Pos())], declared(syntax)))
	}
	from := f.offset(syntax.Pos())
	walk(syntax, func(id *ast.Ident, member bool) {
		if member {
			d.uses = append(d.uses, "."+id.Name)
			return
		}
		d.uses = append(d.uses, s.spell(id.Name))
		text.WriteString(f.source[from:f.offset(id.Pos())] + s.spell(id.Name))
		from = f.offset(id.End())
	})
	text.WriteString(f.source[from:f.offset(syntax.End())])
	d.text = text.String()

	ast.Inspect(syntax, func(n ast.Node) bool {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			for _, spec := range f.syntax.Imports {
				if id, ok := selector.X.(*ast.Ident); ok && id.Name == path.Base(strings.Trim(spec.Path.Value, `"`)) {
					d.imports = append(d.imports, spec.Path.Value)
				}
			}
		}
		return true
	})
	return d
}

// named matches the word that a doc comment is about, and its links.
var named = regexp.MustCompile(`^// (?:An? )?\w+|\[\*?\w+`)

// comment renames what a doc comment names.
func (s *Source) comment(text string, own []string) string {
	return named.ReplaceAllStringFunc(text, func(match string) string {
		start := strings.LastIndexAny(match, " [*") + 1
		if name := match[start:]; match[0] == '[' || len(own) > 0 && own[0] == name {
			if s.renamed[name] {
				return strings.Replace(match[:start], " A ", " An ", 1) + s.spell(name)
			}
		}
		return match
	})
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
// methods, which never refer to the package's scope. So the source must embed
// no exported type, nor use a constant as a key in a literal.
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
