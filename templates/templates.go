// Package templates holds the text that opgen writes but does not compute.
package templates

import (
	"embed"
	"text/template"
)

//go:embed package
var packageFiles embed.FS

// Package returns the templates of a generated package's files, which call the
// given functions.
func Package(functions template.FuncMap) *template.Template {
	return template.Must(template.New("").Funcs(functions).ParseFS(packageFiles, "package/*.tmpl"))
}
