package program

import (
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
