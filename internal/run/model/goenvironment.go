package model

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
)

// The settings of the go command that can change what a model computes.
var (
	goSettings  = []string{"GOFLAGS", "GOEXPERIMENT", "CGO_ENABLED"}
	cgoSettings = []string{"CC", "CXX", "FC", "CGO_CPPFLAGS", "CGO_CFLAGS", "CGO_CXXFLAGS", "CGO_FFLAGS", "CGO_LDFLAGS"}
)

// surroundings starts from the strings and the C code of a Go model's local packages.
func (goModel) surroundings(e *Environment) error {
	e.ownsGo = true
	list, err := loadGo(e.spec)
	if err != nil {
		return err
	}
	names := goSettings
	startsPrograms := slices.ContainsFunc(list, func(p *packages.Package) bool { return p.Imports["os/exec"] != nil })
	for _, p := range slices.DeleteFunc(list, func(p *packages.Package) bool { return !isLocal(p) }) {
		literals, preambles := readGo(p)
		t := text{dir: p.Dir, words: literals, script: startsPrograms, own: true, upwards: slices.Contains(literals, "..")}
		if len(preambles) > 0 {
			names = slices.Concat(goSettings, cgoSettings)
			t.words = slices.Concat(splitWords(strings.Join(preambles, "\n")), p.OtherFiles, t.words)
		}
		e.texts = append(e.texts, t)
	}

	query := exec.Command("go", append([]string{"env", "-json"}, names...)...)
	query.Dir, query.Env = e.spec.Dir(), hostEnv()
	var values map[string]string
	output, err := query.Output()
	if err == nil {
		err = json.Unmarshal(output, &values)
	}
	if err != nil {
		return e.spec.Errorf(&e.spec.Model.Go, "cannot read the settings of the go command: %v", err)
	}
	for _, name := range names {
		e.settings[name] = shortSum(values[name])
		if strings.HasPrefix(name, "CGO_") {
			e.texts[0].words = append(e.texts[0].words, splitWords(values[name])...)
		}
	}
	return nil
}

// hostEnv undoes a cross-compiler's target, which go generate passes on.
func hostEnv() []string { return append(os.Environ(), "GOOS=", "GOARCH=") }

// readGo returns a package's string literals, and the C code before each import "C".
func readGo(p *packages.Package) (literals, preambles []string) {
	for _, path := range slices.Concat(p.GoFiles, p.IgnoredFiles) {
		if filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			continue // the compiler will say why
		}
		var declaration *ast.GenDecl
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.GenDecl:
				declaration = node
			case *ast.ImportSpec:
				if node.Path.Value == `"C"` {
					preambles = append(preambles, declaration.Doc.Text()+node.Doc.Text())
				}
				return false
			case *ast.BasicLit:
				if value, err := strconv.Unquote(node.Value); err == nil && node.Kind == token.STRING {
					literals = append(literals, value)
				}
			}
			return true
		})
	}
	return literals, preambles
}
