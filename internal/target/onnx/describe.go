package onnx

import (
	"fmt"
	"slices"
	"strings"

	"github.com/opgen/opgen/surrogate"
)

// describe returns the model's description: its columns, their ranges and
// their errors.
func describe(s *surrogate.Surrogate, dense bool) string {
	var b strings.Builder
	n := s.Network
	fmt.Fprintf(&b, "The surrogate %s: a ReLU network of size %d, depth %d and width %d, constructed by opgen.\n", s.Package, n.Size(), n.Depth(), n.Width())
	if dense {
		b.WriteString("The ranges are not checked, and outside them the outputs mean nothing.\n")
	} else {
		b.WriteString("A point outside the ranges gives a row of NaN.\n")
	}

	column := 0
	heading := func(label surrogate.Label, size int) {
		fmt.Fprintf(&b, "  %d", column)
		if column += size; size > 1 {
			fmt.Fprintf(&b, " to %d", column-1)
		}
		fmt.Fprintf(&b, ": %q", label.Name)
		if label.Unit != "" {
			fmt.Fprintf(&b, " (%q)", label.Unit)
		}
	}
	b.WriteString("\nColumns of inputs:\n")
	for i := range s.Inputs {
		in := &s.Inputs[i]
		heading(in.Label, in.Size())
		var ranges []string
		for _, c := range in.Coordinates {
			ranges = append(ranges, fmt.Sprintf("[%v, %v]", c.Distribution.Lo, c.Distribution.Hi))
		}
		if !slices.ContainsFunc(ranges, func(r string) bool { return r != ranges[0] }) {
			ranges = ranges[:1]
		}
		if in.Encoder != nil {
			fmt.Fprintf(&b, ", a field within %v of one whose %d coordinates lie", in.Encoder.Allowance, len(in.Coordinates))
		}
		fmt.Fprintf(&b, " in %s\n", strings.Join(ranges, ", "))
	}

	kind := "estimated"
	if s.Build.Measured() {
		kind = "measured"
	}
	fmt.Fprintf(&b, "\nColumns of outputs, with their %s root mean square errors relative to their spreads:\n", kind)
	column = 0
	for i := range s.Outputs {
		out := &s.Outputs[i]
		heading(out.Label, out.Size())
		fmt.Fprintf(&b, ", error %.2g\n", out.Accuracy.Error)
	}
	return b.String()
}
