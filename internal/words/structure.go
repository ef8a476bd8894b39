package words

import (
	"fmt"
	"slices"
	"strings"

	"github.com/opgen/opgen/surrogate"
)

// An Outline is a structure in words, cut to a length that can be read.
type Outline struct {
	Of     *surrogate.Structure // nil for a line that stands for the rest
	Number int                  // from 1, for a piece that may govern
	Role   string               // in a blend
	Text   string
	Parts  []*Outline
}

// Boundary is the role of a blend's first part.
const Boundary = "boundary g"

// NewOutline describes a structure of s, given how to show an input's name.
func NewOutline(s *surrogate.Surrogate, root *surrogate.Structure, quote func(string) string) *Outline {
	const mostLines, mostParts = 40, 6
	lines, pieces := 0, 0
	var describe func(st *surrogate.Structure, competes, inBoundary bool) *Outline
	describe = func(st *surrogate.Structure, competes, inBoundary bool) *Outline {
		o := &Outline{Of: st, Text: st.Head()}
		if lines++; competes && !st.Chooses() {
			pieces++
			o.Number = pieces
		}
		if st.Parts == nil || lines >= mostLines {
			o.Text = st.String() + inputNames(s, st.Inputs, quote)
			return o
		}
		for i, part := range st.Parts {
			if rest := len(st.Parts) - i; rest > 1 && i >= mostParts {
				o.Parts = append(o.Parts, &Outline{Text: fmt.Sprintf("and %s more", Integer(rest))})
				break
			}
			boundary := inBoundary || st.Rule == surrogate.Blend && i == 0
			o.Parts = append(o.Parts, describe(part, st.Chooses() && !boundary, boundary))
			if st.Rule == surrogate.Blend {
				o.Parts[i].Role = []string{Boundary, "where g > 0", "where g < 0"}[i]
			}
		}
		return o
	}
	return describe(root, false, false)
}

func inputNames(s *surrogate.Surrogate, inputs []int, quote func(string) string) string {
	const most = 10
	switch {
	case len(inputs) == 0:
		return ""
	case len(inputs) > 3 && len(inputs) == len(s.Inputs):
		return " in all inputs"
	case len(inputs) > most:
		return " in " + Count(len(inputs), "input")
	}
	var names []string
	for _, i := range inputs {
		names = append(names, quote(s.Inputs[i].Name))
	}
	return " in " + strings.Join(names, ", ")
}

// All lists the outline and all below it, each before its parts.
func (o *Outline) All() []*Outline {
	all := []*Outline{o}
	for _, part := range o.Parts {
		all = append(all, part.All()...)
	}
	return all
}

// Choices lists the choices that are neither pieces of another nor in a boundary.
func (o *Outline) Choices() (choices []*Outline) {
	for _, line := range o.All() {
		if line.Of != nil && line.Of.Chooses() && line.Pieces() != nil &&
			!slices.ContainsFunc(choices, func(c *Outline) bool { return slices.Contains(c.Pieces(), line.Pieces()[0]) }) {
			choices = append(choices, line)
		}
	}
	return choices
}

// Pieces lists the numbered pieces that compete in a choice.
func (o *Outline) Pieces() (pieces []*Outline) {
	for _, part := range o.Parts {
		if part.Number > 0 {
			pieces = append(pieces, part)
		} else {
			pieces = append(pieces, part.Pieces()...)
		}
	}
	return pieces
}

// Drawing returns the outline as lines of text.
func (o *Outline) Drawing() []string {
	head := o.Text
	if o.Number > 0 {
		head = fmt.Sprintf("[%d] %s", o.Number, head)
	}
	if o.Role != "" {
		head = o.Role + ": " + head
	}
	lines := []string{head}
	for i, part := range o.Parts {
		branch, trunk := "├─ ", "│  "
		if i == len(o.Parts)-1 {
			branch, trunk = "└─ ", "   "
		}
		for _, line := range part.Drawing() {
			lines, branch = append(lines, branch+line), trunk
		}
	}
	return lines
}

// Emulation says how closely a network follows a structure, if one stands in for it.
func Emulation(st *surrogate.Structure) string {
	if !st.Emulated {
		return ""
	}
	return fmt.Sprintf("A ReLU network emulates that, and is proved to lie within %s of it.", Number(st.Bound, -1))
}

// Makeup says what a surrogate is and, if its outputs differ in that, which is which.
func Makeup(s *surrogate.Surrogate) string {
	const most = 3 // descriptions, and names for each
	var kinds []string
	names := map[string][]string{}
	for k, kind := range s.Summary().Descriptions {
		if names[kind] = append(names[kind], Printable(s.Outputs[k].Name)); len(names[kind]) == 1 {
			kinds = append(kinds, kind)
		}
	}
	if len(kinds) == 1 {
		return "a " + kinds[0]
	}
	shorten := func(list []string, separator string) string {
		if len(list) > most {
			list = append(list[:most], "and "+Integer(len(list)-most)+" more")
		}
		return strings.Join(list, separator)
	}
	for i, kind := range kinds {
		kinds[i] = "for " + shorten(names[kind], ", ") + ", a " + kind
	}
	return shorten(kinds, "; ")
}
