package program

import (
	"fmt"
	"go/token"
	"strconv"
)

// A Label names Count values, or a single one if Count is 0. The name is the
// user's text.
type Label struct {
	Name  string
	Count int
}

// Mention makes a name fit to stand in a line comment or a formula: it is quoted
// unless it is a single word.
func Mention(name string) string {
	if token.IsIdentifier(name) || token.IsKeyword(name) {
		return name
	}
	return strconv.QuoteToGraphic(name)
}

// mentions returns the name of each of n values, or "" where the labels end.
func mentions(labels []Label, n int) []string {
	names := make([]string, 0, n)
	for _, l := range labels {
		if l.Count == 0 {
			names = append(names, Mention(l.Name))
		}
		for k := range l.Count {
			names = append(names, fmt.Sprintf("%s[%d]", Mention(l.Name), k))
		}
	}
	return names[:n]
}
