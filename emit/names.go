package emit

import (
	"fmt"
	"go/token"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// identifiers gives each of some distinct names an exported Go identifier:
// wall_thickness becomes WallThickness. Names that would share one, such as t
// and T, are all spelled out instead. Thus adding a name may break a caller's
// build, but can never hand an old identifier to another variable.
func identifiers(names []string) []string {
	ids := make([]string, len(names))
	users := map[string]int{}
	for i, name := range names {
		ids[i] = camelCase(name)
		users[ids[i]]++
	}
	for i, name := range names {
		if users[ids[i]] > 1 {
			ids[i] = spelledOut(name)
		}
	}
	return ids
}

func separates(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// camelCase joins the capitalised words of a name, behind an X if need be.
func camelCase(name string) string {
	var id strings.Builder
	for _, word := range strings.FieldsFunc(name, separates) {
		first, size := utf8.DecodeRuneInString(word)
		id.WriteString(string(unicode.ToUpper(first)) + word[size:])
	}
	if !token.IsExported(id.String()) {
		return "X" + id.String()
	}
	return id.String()
}

// spelledOut is one-to-one, and its underscore sets it apart from camel case.
func spelledOut(name string) string {
	var id strings.Builder
	for _, r := range name {
		switch {
		case r == '_':
			id.WriteString("__")
		case separates(r):
			fmt.Fprintf(&id, "_%x_", r)
		default:
			id.WriteRune(r)
		}
	}
	return "Var_" + id.String()
}

// inert makes the user's text fit to stand in a line comment, after other
// words. Text with a line break or an invisible character is quoted.
func inert(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return text
	}
	return strconv.QuoteToGraphic(text)
}

// wrap breaks inert text into comment lines, the first behind one prefix and
// the rest behind another. It breaks only before a plain word, so that no line
// can read as a build constraint, a directive or a list item.
func wrap(first, rest, text string) string {
	const width = 80
	var lines []string
	line := first
	for i, word := range strings.Fields(text) {
		initial, _ := utf8.DecodeRuneInString(word)
		plain := unicode.IsLetter(initial) && !strings.Contains(word, ":")
		switch {
		case i == 0:
			line += word
		case plain && utf8.RuneCountInString(line+word) >= width:
			lines, line = append(lines, line), rest+word
		default:
			line += " " + word
		}
	}
	return strings.Join(append(lines, line), "\n")
}
