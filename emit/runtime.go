package emit

import (
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"sync"

	"github.com/opgen/opgen/internal/target/bundle"
	"github.com/opgen/opgen/runtime"
)

var runtimeSource = sync.OnceValues(func() (*bundle.Source, error) { return bundle.Parse(runtime.Source) })

// runtimeAPI is what the generated package exports of the runtime.
var runtimeAPI = []string{"ErrOutOfRange", "RangeError", "Metadata", "InputInfo", "OutputInfo"}

// selfContained matches the files that use nothing of the runtime, and may be long.
var selfContained = regexp.MustCompile(`_(doc|named|coefficients|test)\.go$`)

// runtime adds what the files so far reach of package runtime.
func (g *generator) runtime() error {
	source, err := runtimeSource()
	if err != nil {
		return err
	}
	roots := slices.Clone(runtimeAPI)
	for name := range g.files {
		if path.Ext(name) == ".go" && !selfContained.MatchString(name) {
			syntax, err := parser.ParseFile(token.NewFileSet(), name, g.files[name], parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			roots = append(roots, bundle.Uses(syntax)...)
		}
	}
	files, err := source.Copy(g.Package, roots)
	for name, text := range files {
		g.add("runtime"+name, text)
	}
	return err
}
