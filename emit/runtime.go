package emit

import (
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"sync"

	"github.com/opgen/opgen/internal/target/bundle"
	"github.com/opgen/opgen/runtime"
)

var runtimeSource = sync.OnceValues(func() (*bundle.Source, error) { return bundle.Parse(runtime.Source) })

// runtimeAPI is what the generated package exports of the runtime.
var runtimeAPI = []string{"ErrOutOfRange", "RangeError"}

// runtime adds what the files so far reach of package runtime.
func (g *generator) runtime() error {
	source, err := runtimeSource()
	if err != nil {
		return err
	}
	roots := slices.Clone(runtimeAPI)
	for name := range g.files {
		// Kernels come in through the API and the tables.
		if slices.Contains([]string{"api.go", "batch.go", "batch_amd64.go", "batch_arm64.go", "unrolled.go", "derivatives.go", "fields.go", "tables.go", "domains.go"}, strings.TrimPrefix(name, Prefix)) {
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
