package surrogate

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/opgen/opgen/internal/decimal"
)

// A Structure says how some values are made of pieces. It leaves out scalings,
// clamps and decoders. Structures may share their parts.
type Structure struct {
	// Rule combines the Parts. Without one they are components, end to end.
	Rule  Rule
	Parts []*Structure

	// Jump marks a [Blend] that is one of its sides at nearly all points.
	Jump bool

	// A leaf has no Parts, but a Noun such as "polynomial", and a Detail that
	// follows it, such as " of 9 terms".
	Noun, Detail string

	// Link leads up to the rest, as "the exponential of " does.
	Link string

	Values Spans // after any decoder and link
	Rank   int   // the number of values before a decoder
	Inputs []int // that they depend on, ascending

	// Emulated is true if a ReLU network stands in for it, within the distance Bound.
	Emulated bool
	Bound    float64

	phrase string // of an inner node
}

// Chooses reports whether one of the parts governs at each point.
func (st *Structure) Chooses() bool {
	return st.Rule == Larger || st.Rule == Smaller || st.Rule == Blend
}

// Pieces returns the parts, without a blend's boundary.
func (st *Structure) Pieces() []*Structure {
	if st.Rule == Blend {
		return st.Parts[1:]
	}
	return st.Parts
}

// String returns a phrase such as "the larger of 2 polynomials".
func (st *Structure) String() string {
	if st.Parts == nil {
		return st.Head()
	}
	return st.Link + st.phrase
}

// description returns the phrase in a form that follows "a".
func (st *Structure) description() string {
	if phrase, indefinite := strings.CutPrefix(st.String(), "a "); indefinite {
		return phrase
	}
	if st.Chooses() {
		return "piecewise function, " + st.String()
	}
	return "composite function, " + st.String()
}

// Head describes a leaf in full, and of another node gives the words that lead
// up to its parts, such as "the larger of".
func (st *Structure) Head() string {
	if st.Parts == nil {
		return st.Link + "a " + st.Noun + st.Detail
	}
	return st.Link + st.lead()
}

func (st *Structure) lead() string {
	switch many := len(st.Parts) > 2; {
	case st.Jump:
		return "a jump between"
	case st.Rule == "":
		return "a vector of"
	case st.Rule == Larger && many, st.Rule == Smaller && many:
		return "the " + strings.TrimSuffix(string(st.Rule), "r") + "st of"
	case st.Rule == Larger, st.Rule == Smaller:
		return "the " + string(st.Rule) + " of"
	}
	return "a " + string(st.Rule) + " of"
}

// complete derives the inputs and the phrase of an inner node from its parts.
func (st *Structure) complete() *Structure {
	const longest = 160 // characters
	st.Inputs = inputsOf(st.Parts)
	type kind struct{ noun, phrase string }
	var kinds []kind
	counts := map[kind]int{}
	for _, part := range st.Pieces() {
		k := kind{noun: part.Noun}
		if part.Parts != nil {
			k.phrase = part.String()
		} else if part.Link != "" && part.Noun != "constant" {
			k.phrase = part.Link + "a " + part.Noun
		}
		if counts[k]++; counts[k] == 1 {
			kinds = append(kinds, k)
		}
	}
	var list string
	for i, k := range kinds {
		if i > 0 {
			list += map[bool]string{false: ", ", true: " and "}[i == len(kinds)-1]
		}
		switch n := counts[k]; {
		case k.phrase != "" && n > 1:
			list += fmt.Sprintf("%d parts (each %s)", n, k.phrase)
		case k.phrase != "":
			list += "(" + k.phrase + ")"
		case n > 1:
			list += decimal.Count(n, k.noun)
		default:
			list += "a " + k.noun
		}
		if len(list) > longest {
			list = decimal.Count(len(st.Pieces()), "part")
			break
		}
	}
	st.phrase = st.lead() + " " + list
	return st
}

func inputsOf(parts []*Structure) (inputs []int) {
	for _, part := range parts {
		inputs = append(inputs, part.Inputs...)
	}
	slices.Sort(inputs)
	return slices.Compact(inputs)
}

// An outliner is a stage that knows the structure of a span of its values. Any
// other is just a function of its argument.
type outliner interface {
	outline(o *outlining, own Span) Structure
}

// An outlining follows values back through the stages.
type outlining struct {
	*Surrogate
	describe func(Spans) string
	inputs   Spans
	known    map[Span]*Structure
	jumps    func() map[*CombineStage]bool
}

// structure returns that of some values.
func (o *outlining) structure(values Spans) *Structure {
	if len(values) == 0 {
		return &Structure{Noun: "constant"}
	}
	if len(values) > 1 {
		list := &Structure{Values: values, Rank: values.Size()}
		for _, span := range values {
			list.Parts = append(list.Parts, o.structure(Spans{span}))
		}
		return list.complete()
	}
	span := values[0]
	if o.known[span] == nil {
		var st Structure
		if span.Stage == 0 {
			st = Structure{Noun: "function", Inputs: o.inputsIn(span)}
		} else if stage, ok := o.Stages[span.Stage-1].(outliner); ok {
			st = stage.outline(o, span)
		} else {
			st = Structure{Noun: "function", Inputs: o.structure(o.Stages[span.Stage-1].reads()).Inputs}
		}
		st.Values, st.Rank = values, cmp.Or(st.Rank, span.Count)
		o.known[span] = &st
	}
	return o.known[span]
}

// inputsIn lists the inputs that have values in a span of stage 0.
func (o *outlining) inputsIn(span Span) (inputs []int) {
	i := sort.Search(len(o.inputs), func(i int) bool { return o.inputs[i].end() > span.First })
	for ; i < len(o.inputs) && o.inputs[i].First < span.end(); i++ {
		inputs = append(inputs, i)
	}
	return inputs
}

// leaf returns a function of those entries of an argument that are used.
func (o *outlining) leaf(noun, detail string, argument Spans, used map[int]bool) Structure {
	var parts []*Structure
	for j := range used {
		parts = append(parts, o.structure(argument.part(j, 1)))
	}
	return Structure{Noun: noun, Detail: detail + clause(", applied to a ", o.describe(argument)), Inputs: inputsOf(parts)}
}
