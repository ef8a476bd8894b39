package model

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/opgen/opgen/builder/spec"
)

// readLabelled reads each output from where after and columns say that it is.
func readLabelled(out []float64, text string, s *spec.Spec) error {
	for _, output := range s.Outputs {
		values, rest, where := out[:output.Size()], text, ""
		var err error
		if label := s.Model.After[output.Name]; label != "" {
			if rest, err = following(text, label); err != nil {
				return err
			}
			where = fmt.Sprintf("after %q ", label)
		}
		if column := s.Model.Columns[output.Name]; column > 0 {
			err = readColumn(values, rest, column)
		} else {
			err = readLeading(values, strings.TrimLeft(rest, " \t=:"))
		}
		if err != nil {
			return fmt.Errorf("%s%w", where, err)
		}
		out = out[output.Size():]
	}
	return nil
}

// following returns the text after the last occurrence of a label. FLUX does
// not occur in FLUX2, and stands for MEAN FLUX only if there is no other FLUX.
func following(text, label string) (string, error) {
	var phrase, rest, rival string
	for before := text; ; {
		at := strings.LastIndex(before, label)
		if at < 0 {
			break
		}
		before = before[:at]
		after := text[at+len(label):]
		if joined(before, label) || joined(label, after) {
			continue
		}
		switch longer := qualifier(before) + label; {
		case longer == label:
			return after, nil
		case phrase == "":
			phrase, rest = longer, after
		case longer != phrase:
			rival = longer
		}
	}
	switch {
	case phrase == "":
		return "", fmt.Errorf("does not hold %q", label)
	case rival != "":
		return "", fmt.Errorf("holds both %.80q and %.80q; give after the one that you mean", rival, phrase)
	}
	return rest, nil
}

// joined reports whether one word runs from the end of a text into the next.
func joined(left, right string) bool {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	return inWord(last) && inWord(first)
}

// qualifier returns the word that ends a text, with at most one space after
// it. One with a digit counts a step or is a value, and qualifies nothing.
func qualifier(text string) string {
	word := text[strings.LastIndexAny(strings.TrimSuffix(text, " "), " \t\r\n,;|")+1:]
	if !strings.ContainsFunc(word, unicode.IsLetter) || strings.ContainsFunc(word, unicode.IsDigit) {
		return ""
	}
	return word
}

var decimalComma = regexp.MustCompile(`^[-+]?\d+,\d[^.,]*$`)

// readLeading reads the numbers that a text starts with. Anything may follow a
// scalar, but more numbers after a vector would mean that it is something else.
func readLeading(out []float64, text string) error {
	numbers := make([]float64, 0, len(out))
	for line := range strings.Lines(text) {
		longer, other := appendLine(numbers, line)
		if len(numbers) >= len(out) && (other != "" || len(longer) == len(numbers)) {
			break
		}
		for field := range strings.FieldsSeq(line) {
			if decimalComma.MatchString(field) {
				return fmt.Errorf("has %.40q, which may be one number or two; make the solver write decimal points", field)
			} else if len(out) == 1 && len(longer) > 0 {
				return fill(out, longer[:1])
			}
		}
		switch numbers = longer; {
		case other == "":
		case len(numbers) == 0 && len(out) > 1:
			return fmt.Errorf("has %.40q in place of a number%s", other, columnsHint)
		case len(numbers) < len(out):
			return fmt.Errorf("has %.40q in place of a number", other)
		default:
			return fill(out, numbers)
		}
	}
	return fill(out, numbers)
}

// readColumn reads a column, counted from 1, of the first table in a text: a
// run of lines that hold nothing but numbers.
func readColumn(out []float64, text string, column int) error {
	numbers, width := make([]float64, 0, len(out)), 0
	for line := range strings.Lines(text) {
		row, other := appendLine(nil, line)
		if other != "" || len(row) == 0 {
			if len(numbers) >= len(out) || len(numbers) > 0 && other != "" {
				break
			}
			continue
		}
		switch line = strings.TrimFunc(line, separates); {
		case column > len(row):
			return fmt.Errorf("has the row %.80q, which has no column %d", line, column)
		case width > 0 && len(row) != width:
			return fmt.Errorf("has the row %.80q among rows of %d numbers", line, width)
		case !strings.Contains(line, ".") && strings.Contains(line, ",") && strings.Count(line, ",") != len(row)-1:
			return fmt.Errorf("has the row %.80q, which may have decimal commas; make the solver write decimal points", line)
		}
		numbers, width = append(numbers, row[column-1]), len(row)
	}
	if copy(out, numbers); len(numbers) != len(out) {
		return fmt.Errorf("has a table of %d rows, but the output needs %d", len(numbers), len(out))
	}
	return nil
}
