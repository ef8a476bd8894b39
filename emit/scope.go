package emit

import (
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/opgen/opgen/internal/target/bundle"
)

// coefficient matches the constants of unrolled code. Nobody writes such names
// by hand, and a prefix would bury the formulas.
var coefficient = regexp.MustCompile(`^c\d+_(const|y\d)`)

// rename leaves all ordinary names to the user's files in the package's folder.
func (g *generator) rename() error {
	if err := g.execute("builtins.go"); err != nil {
		return err
	}
	return bundle.Rename(g.files, "opgen", func(file, name string) bool {
		if strings.HasPrefix(file, Prefix+"runtime") {
			return slices.Contains(runtimeAPI, name)
		}
		return token.IsExported(name) || coefficient.MatchString(name)
	})
}

// Clash returns an error that names a declaration in the user's Go files with
// which the generated files of the same folder would not compile.
func Clash(generated, users map[string][]byte) error { return bundle.Clash(generated, users) }
