package table

import (
	"bufio"
	"io"
	"math"
	"strconv"
	"strings"
)

// textMark, at the start of a cell, tells a spreadsheet that text follows.
const textMark = "'"

// A Writer writes CSV that [Read] reads back exactly.
type Writer struct {
	to   *bufio.Writer
	line []byte
}

// NewWriter starts a table with the given header; see [Names].
func NewWriter(to io.Writer, header []string) *Writer {
	w := &Writer{to: bufio.NewWriterSize(to, 1<<16)}
	w.Write(nil, header...) // an error stays with the buffer, for Flush to report
	return w
}

// Write adds a row: its numbers, with the fewest digits that identify them and
// blank for NaN, and then any cells of text.
func (w *Writer) Write(numbers []float64, texts ...string) error {
	line := w.line[:0]
	for _, v := range numbers {
		if !math.IsNaN(v) {
			line = AppendNumber(line, v)
		}
		line = append(line, ',')
	}
	for _, text := range texts {
		line = append(append(line, textCell(text)...), ',')
	}
	if len(line) <= 1 {
		line = append(line[:0], `"",`...) // many readers drop an empty line
	}
	w.line = append(line[:len(line)-1], '\n')
	_, err := w.to.Write(w.line)
	return err
}

// Flush ends the table, and returns the first error in writing it.
func (w *Writer) Flush() error { return w.to.Flush() }

// AppendNumber appends the shortest text that reads back as v, with an
// exponent only if v is very large or small.
func AppendNumber(to []byte, v float64) []byte {
	if size := math.Abs(v); size >= 1e6 && size < 1e15 {
		return strconv.AppendFloat(to, v, 'f', -1, 64)
	}
	return strconv.AppendFloat(to, v, 'g', -1, 64)
}

// textCell keeps text from being taken as a formula, a number, a comment or
// several cells.
func textCell(text string) string {
	text = strings.TrimSpace(text)
	if _, numbers := numbersOnly(record{text: text}); numbers > 0 || strings.IndexAny(text, "=+-@"+textMark) == 0 {
		text = textMark + text
	}
	if strings.ContainsAny(text, ",;\t\r\n\"#%`=") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
