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

// place returns where some expressions stand in a row, and adds them if need be.
func (t *table) place(expressions ...string) int {
	key := strings.Join(expressions, ",")
	if _, ok := t.places[key]; !ok {
		t.places[key], t.entries = len(t.entries), append(t.entries, expressions...)
	}
	return t.places[key]
}

// constant returns the place of a constant, which is listed by name if it is fitted.
func (t *table) constant(op *program.Op) int {
	if x, ok := op.Literal(); ok {
		return t.literal(x)
	}
	return t.place(op.Name)
}

func (t *table) literal(x float64) int { return t.place(expression(x)) }

// bounds returns the place of two lower bounds, which the upper ones follow.
func (t *table) bounds(r [2]program.Range) int {
	return t.place(expression(r[0].Min), expression(r[1].Min), expression(r[0].Max), expression(r[1].Max))
}

func expression(x float64) string {
	if math.IsInf(x, 0) || math.IsNaN(x) || x == 0 && math.Signbit(x) { // no Go constant has these values
		return fmt.Sprintf("math.Float64frombits(%#x)", math.Float64bits(x))
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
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
