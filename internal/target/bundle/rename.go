package bundle

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Rename puts a prefix before the names that a package's files declare or
// import, but for those to keep: with "opgen", clamp becomes opgenClamp. Other
// files of the package can then declare the plain names.
func Rename(files map[string][]byte, prefix string, keep func(file, name string) bool) error {
	parsed, err := parseAll(files)
	if err != nil {
		return err
	}
	r, owners := renaming{}, map[string]string{}
	for _, f := range parsed {
		names := f.declares()
		for _, spec := range f.syntax.Imports {
			names = append(names, importName(spec))
		}
		for _, name := range names {
			if name == "_" || keep(f.name, name) {
				continue
			}
			renamed := prefix + strings.ToUpper(name[:1]) + name[1:]
			if owner := cmp.Or(owners[renamed], name); owner != name {
				return fmt.Errorf("both %s and %s would become %s", owner, name, renamed)
			}
			r[name], owners[renamed] = renamed, name
		}
	}
	for _, f := range parsed {
		if files[f.name], err = format.Source(r.inGo(f)); err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
	}
	for name, text := range files {
		if path.Ext(name) == ".s" {
			files[name] = r.inAssembly(text)
		}
	}
	return nil
}

// A renaming maps package-level names to their new ones.
type renaming map[string]string

// function matches a function's name in assembly, and in the comment above it.
var function = regexp.MustCompile(`(·|// func )(\w+)`)

func (r renaming) inAssembly(text []byte) []byte {
	return function.ReplaceAllFunc(text, func(match []byte) []byte {
		parts := function.FindStringSubmatch(string(match))
		return []byte(parts[1] + cmp.Or(r[parts[2]], parts[2]))
	})
}

func (r renaming) inGo(f *goFile) []byte {
	var text []byte
	done := 0
	replace := func(from, to token.Pos, with string) {
		text, done = append(append(text, f.source[done:f.offset(from)]...), with...), f.offset(to)
	}
	for _, spec := range f.syntax.Imports {
		if renamed := r[importName(spec)]; renamed != "" {
			replace(spec.Pos(), spec.Path.Pos(), renamed+" ")
		}
	}
	for _, d := range f.syntax.Decls {
		if general, ok := d.(*ast.GenDecl); ok && general.Tok == token.IMPORT {
			continue
		}
		if doc := docOf(d); doc != nil {
			replace(doc.Pos(), doc.End(), r.inComment(f.source[f.offset(doc.Pos()):f.offset(doc.End())], declared(d)))
		}
		f.globals(d, func(id *ast.Ident) {
			if renamed := r[id.Name]; renamed != "" {
				replace(id.Pos(), id.End(), renamed)
			}
		})
	}
	return append(text, f.source[done:]...)
}

// named matches the word that a doc comment is about, and its links to types.
var named = regexp.MustCompile(`^// (?:An? )?\w+|\[\*?[A-Z]\w*`)

func (r renaming) inComment(text string, own []string) string {
	return named.ReplaceAllStringFunc(text, func(match string) string {
		start := strings.LastIndexAny(match, " [*") + 1
		if name := match[start:]; r[name] != "" && (match[0] == '[' || slices.Contains(own, name)) {
			return strings.Replace(match[:start], " A ", " An ", 1) + r[name]
		}
		return match
	})
}
