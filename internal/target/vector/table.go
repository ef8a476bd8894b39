package vector

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/opgen/opgen/internal/program"
)

// A table lists the numbers that the assembly reads, as Go expressions.
type table struct {
	entries []string
	places  map[string]int
}

func (t *table) place(expression string) int {
	if _, ok := t.places[expression]; !ok {
		t.places[expression], t.entries = len(t.entries), append(t.entries, expression)
	}
	return t.places[expression]
}

// constant returns the place of a constant, which is listed by name if it is fitted.
func (t *table) constant(op *program.Op) int {
	if x, ok := op.Literal(); ok {
		return t.literal(x)
	}
	return t.place(op.Name)
}

func (t *table) literal(x float64) int {
	if math.IsInf(x, 0) || math.IsNaN(x) || x == 0 && math.Signbit(x) { // no Go constant has these values
		return t.place(fmt.Sprintf("math.Float64frombits(%#x)", math.Float64bits(x)))
	}
	return t.place(strconv.FormatFloat(x, 'g', -1, 64))
}

// String returns the entries in lines, each marked with the place of its first.
func (t *table) String() string {
	const perLine = 8
	var text strings.Builder
	for i := 0; i < len(t.entries); i += perLine {
		fmt.Fprintf(&text, "\t%d: %s,\n", i, strings.Join(t.entries[i:min(i+perLine, len(t.entries))], ", "))
	}
	return text.String()
}
