package templates

import _ "embed"

// Report is the page of opgen report, an html/template.
//
//go:embed report.html
var Report string
