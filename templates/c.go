package templates

import (
	"embed"
	"text/template"
)

//go:embed c
var cFiles embed.FS

// C returns the templates of a C library's header, its source and its kernels.
func C() *template.Template { return template.Must(template.ParseFS(cFiles, "c/*.tmpl")) }
