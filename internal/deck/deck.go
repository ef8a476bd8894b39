// Package deck fills a point into text: input decks and a command's arguments.
//
// A placeholder is {{name}}, or {{name[i]}} for one value of a vector, with an
// optional number format as in {{name:%12.5e}}. Every number is written with a
// decimal point, since Fortran reads 24 as 0.024 under the format F8.3.
package deck

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Span locates a named input in a flattened point.
type Span struct{ Start, Len int }

// A Template is text with placeholders.
type Template struct {
	Fields []Field
	Tail   string // the text after the last field
}

// A Field is a placeholder, and the text before it.
type Field struct {
	Before string
	Span
	Format Format
}

// A Format is a C number format. The zero Format writes the shortest text that
// reads back exactly.
type Format struct {
	Flags            string
	Width, Precision int
	Verb             byte
}

// An Error is a mistake in a template.
type Error struct {
	Line    int
	Message string
}

var (
	placeholder = regexp.MustCompile(`\{\{([^{}\n]*)\}\}`)
	element     = regexp.MustCompile(`^(.*)\[(\d{1,9})\]$`)
	format      = regexp.MustCompile(`^%([-+ #0]*)(\d{0,2})(?:\.(\d{1,2}))?l?([eEfgG])$`)
)

// Parse reads a template, and lists its mistakes.
func Parse(text string, inputs map[string]Span) (*Template, []Error) {
	var (
		t    Template
		errs []Error
		end  int
		line = 1
	)
	for _, match := range placeholder.FindAllStringSubmatchIndex(text, -1) {
		field, err := parseField(text[match[2]:match[3]], inputs)
		field.Before, end = text[end:match[0]], match[1]
		line += strings.Count(field.Before, "\n")
		if err != nil {
			errs = append(errs, Error{line, fmt.Sprintf("%.60s: %v", text[match[0]:end], err)})
		}
		t.Fields = append(t.Fields, field)
	}
	t.Tail = text[end:]
	return &t, errs
}

func parseField(text string, inputs map[string]Span) (f Field, err error) {
	name := strings.TrimSpace(text)
	if _, known := inputs[name]; !known {
		if i := strings.LastIndexByte(name, ':'); i >= 0 {
			if f.Format, err = parseFormat(strings.TrimSpace(name[i+1:])); err != nil {
				return f, err
			}
			name = strings.TrimSpace(name[:i])
		}
	}
	var known bool
	if f.Span, known = inputs[name]; known {
		return f, nil
	}
	match := element.FindStringSubmatch(name)
	if match == nil || inputs[match[1]].Len == 0 {
		return f, fmt.Errorf("no input is named %.40q", name)
	}
	vector := inputs[match[1]]
	i, _ := strconv.Atoi(match[2])
	if i >= vector.Len {
		return f, fmt.Errorf("the values of %s are numbered from 0 to %d", match[1], vector.Len-1)
	}
	f.Span = Span{vector.Start + i, 1}
	return f, nil
}

func parseFormat(text string) (Format, error) {
	match := format.FindStringSubmatch(text)
	if match == nil {
		return Format{}, fmt.Errorf("a format is like %%12.5e, %%8.3f or %%.10g, not %.20q", text)
	}
	f := Format{Flags: match[1], Precision: 6, Verb: match[4][0]}
	f.Width, _ = strconv.Atoi(match[2])
	if match[3] != "" {
		f.Precision, _ = strconv.Atoi(match[3])
	}
	return f, nil
}

// Rounding is the part of the format that decides which number a reader sees:
// the zero Format if that is always the number written.
func (f Format) Rounding() Format {
	switch verb := f.Verb | ' '; { // in lower case
	case f.Verb == 0, verb == 'e' && f.Precision >= 16, verb == 'g' && f.Precision >= 17:
		return Format{}
	case verb == 'g':
		return Format{Precision: max(f.Precision-1, 0), Verb: 'e'}
	default:
		return Format{Precision: f.Precision, Verb: verb}
	}
}

// Round returns the number that a reader of v sees.
func (f Format) Round(v float64) float64 {
	if f.Verb != 0 {
		v, _ = strconv.ParseFloat(strconv.FormatFloat(v, f.Verb, f.Precision, 64), 64)
	}
	return v
}

// Append writes v. It fails if v is wider than the format, which would shift
// the columns after it.
func (f Format) Append(b []byte, v float64) ([]byte, error) {
	if f.Verb == 0 {
		return AppendExact(b, v), nil
	}
	text := fmt.Sprintf("%#"+f.Flags+"*.*"+string(f.Verb), f.Width, f.Precision, v)
	if f.Width > 0 && len(text) > f.Width {
		return b, fmt.Errorf("%s does not fit the %d columns of its format", text, f.Width)
	}
	return append(b, text...), nil
}

// AppendExact writes the shortest text that has a decimal point and reads back as v.
func AppendExact(b []byte, v float64) []byte {
	start := len(b)
	b = strconv.AppendFloat(b, v, 'g', -1, 64)
	if bytes.IndexByte(b[start:], '.') >= 0 {
		return b
	}
	mantissa, exponent, found := strings.Cut(string(b[start:]), "e")
	b = append(b[:start+len(mantissa)], ".0"...)
	if found {
		b = append(append(b, 'e'), exponent...)
	}
	return b
}

// Fill returns the text for a point. The values of a vector are separated by spaces.
func (t *Template) Fill(point []float64) (text []byte, err error) {
	for _, f := range t.Fields {
		text = append(text, f.Before...)
		for i, v := range point[f.Start:][:f.Len] {
			if i > 0 {
				text = append(text, ' ')
			}
			if text, err = f.Format.Append(text, v); err != nil {
				return nil, err
			}
		}
	}
	return append(text, t.Tail...), nil
}

// Bare reports whether the template is one placeholder and nothing else.
func (t *Template) Bare() bool { return len(t.Fields) == 1 && t.Fields[0].Before == "" && t.Tail == "" }
