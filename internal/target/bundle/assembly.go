package bundle

import (
	"regexp"
	"strings"
)

var (
	// opening matches a paragraph that starts a function or a piece of data.
	opening = regexp.MustCompile(`^(?://.*\n)*(?:TEXT|DATA|GLOBL)\s+·?(\w+(?:<>)?)`)

	// symbol matches a symbol of the package, or one of the file's own.
	symbol = regexp.MustCompile(`·\w+|\w+<>`)
)

// parseAssembly splits a file into its functions and data, which blank lines
// must set apart. What precedes the first of them is always copied.
func parseAssembly(name, source string) *file {
	f := &file{name: "_" + name}
	var header []string
	for paragraph := range strings.SplitSeq(strings.TrimSpace(source), "\n\n") {
		if match := opening.FindStringSubmatch(paragraph); match != nil {
			f.declarations = append(f.declarations, &declaration{text: paragraph, names: []string{local(name, match[1])}})
		} else if f.declarations != nil {
			f.declarations[len(f.declarations)-1].text += "\n\n" + paragraph
		} else if !strings.HasPrefix(paragraph, "// Code generated") {
			header = append(header, paragraph)
		}
	}
	f.header = strings.Join(header, "\n\n")
	for _, d := range f.declarations {
		for line := range strings.Lines(d.text) {
			if strings.Contains(line, "(SB)") {
				for _, used := range symbol.FindAllString(line, -1) {
					d.uses = append(d.uses, local(name, strings.TrimPrefix(used, "·")))
				}
			}
		}
	}
	return f
}

// local sets a file's own symbols apart from those of other files.
func local(file, symbol string) string {
	if strings.HasSuffix(symbol, "<>") {
		return file + ":" + symbol
	}
	return symbol
}
