package c

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/opgen/opgen/internal/target/infix"
)

// Identifier spells a Go identifier so that every C compiler and linker takes it
// as the start of a name: in ASCII, and without C's reserved leading underscore.
func Identifier(name string) string {
	var id strings.Builder
	if strings.HasPrefix(name, "_") {
		id.WriteByte('x')
	}
	for _, r := range name {
		if r > unicode.MaxASCII {
			fmt.Fprintf(&id, "u%04x", r)
		} else {
			id.WriteRune(r)
		}
	}
	return id.String()
}

// inert makes a line of text fit to end a line comment. It escapes what cannot be
// seen, and breaks up trigraphs and a backslash that would join the next line.
func inert(text string) string {
	var line strings.Builder
	var last rune
	for _, r := range strings.TrimRightFunc(text, unicode.IsSpace) {
		switch {
		case !unicode.IsGraphic(r):
			line.WriteString(strings.Trim(strconv.QuoteRuneToGraphic(r), "'"))
		case r == '?' && last == '?':
			line.WriteString(" ?")
		default:
			line.WriteRune(r)
		}
		last = r
	}
	if last == '\\' {
		line.WriteByte('.')
	}
	return line.String()
}

// inertLines makes each line an inert comment, whether or not it was a comment.
func inertLines(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, "//"+inert(strings.TrimPrefix(line, "//")))
	}
	return strings.Join(lines, "\n")
}

// quote returns an expression for a string, in ASCII. A NUL, which would end it, is spelled out.
func quote(text string) string {
	const longestLiteral = 4095 // that C99 promises
	text = strings.ReplaceAll(text, "\x00", `\x00`)
	var literal strings.Builder
	if len(text) >= longestLiteral {
		for _, b := range []byte(text) {
			fmt.Fprintf(&literal, `'\%o', `, b)
		}
		return "(const char[]){" + literal.String() + "0}"
	}
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' || b == '?' {
			fmt.Fprintf(&literal, `\%03o`, b)
		} else {
			literal.WriteByte(b)
		}
	}
	return `"` + literal.String() + `"`
}

func number(v float64) string {
	switch {
	case math.IsNaN(v):
		return "NAN"
	case math.IsInf(v, 1):
		return "INFINITY"
	case math.IsInf(v, -1):
		return "-INFINITY"
	}
	return infix.Number(v)
}

// indent moves lines, each with its end, one level in.
func indent(code string) string {
	return "\t" + strings.ReplaceAll(strings.TrimSuffix(code, "\n"), "\n", "\n\t") + "\n"
}

// loop returns a loop that counts a variable up to n.
func loop(variable string, n any, body string) string {
	return fmt.Sprintf("for (size_t %s = 0; %[1]s < %v; %[1]s++) {\n%[3]s}\n", variable, n, indent(body))
}

// mentions reports whether code uses a name outside its comments.
func mentions(code, name string) bool {
	return regexp.MustCompile(`\b` + name + `\b`).MatchString(lineComment.ReplaceAllString(code, ""))
}

var lineComment = regexp.MustCompile(`//.*`)
