package builder

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/internal/fit"
)

// explain returns a sentence for each thing that limits a draft.
func (b *build) explain(d *draft) (notes []string) {
	say := func(k int, format string, args ...any) {
		notes = append(notes, fmt.Sprintf("Output %q ", b.spec.Outputs[k].Name)+fmt.Sprintf(format, args...))
	}
	for _, o := range d.Obstacles {
		// A solver that stops at a threshold is as good as one that rounds.
		const minute = 1e-5
		switch rounding := d.spreads[o.Block].relative(b.rounding(o.Block)); {
		case o.Kind == fit.Saturated:
			say(o.Block, "uses all the terms that regression allows for this many runs, so more runs will not help.")
		case o.Now.Error < 3*rounding:
			say(o.Block, "is fitted to the last digit that the model gives. Rounding keeps its error near %.1g.", rounding)
		case o.Kind == fit.Noisy && o.Now.Error < minute:
			say(o.Block, "is fitted to about %.1g of its spread, which seems to be the precision of the model itself.", o.Now.Error)
		case o.Kind == fit.Noisy:
			say(o.Block, "seems noisy, or too rough for these runs to resolve, by about %.1g of its spread. "+
				"The fit smooths over that, and its error against the model stays near this level.", o.Now.Error)
		default:
			say(o.Block, "is approximated slowly: its estimated error went from %.2g at %d runs to %.2g at %d. "+
				"Kinks, jumps, noise or many inputs of equal weight have this effect.", o.Then.Error, o.Then.Runs, o.Now.Error, o.Now.Runs)
		}
	}
	for k := range d.Blocks {
		if i := slices.IndexFunc(d.doubts, func(p doubt) bool { return p.output == k && p.unsure }); i >= 0 {
			say(k, "may be far off at extreme inputs that no run is near%s.", b.such(d.doubts[i].x))
		}
	}
	return notes
}

// such names a point as an example, if it is short enough to read.
func (b *build) such(x []float64) string {
	if b.space.hasFields() || len(x) > 8 {
		return ""
	}
	return ", such as (" + strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.3g", x), "[]"), " ", ", ") + ")"
}

// rounding returns the norm of the error that output k has from being written
// with few digits, with few decimals, or in single precision.
func (b *build) rounding(k int) (norm float64) {
	runs := b.fitted[:min(len(b.fitted), 100)]
	digits, finest, single := 1, math.Inf(1), true
	var values []float64
	for _, r := range runs {
		values = append(values, r.out[b.space.starts[k]:b.space.starts[k+1]]...)
	}
	values = slices.DeleteFunc(values, func(v float64) bool { return v == 0 })
	last := func(v float64, digits int) float64 { return decimal.Decade(math.Abs(v)) * math.Pow10(1-digits) }
	for _, v := range values {
		own, _ := decimal.Shortest(v)
		digits, finest, single = max(digits, own), min(finest, last(v, own)), single && float64(float32(v)) == v
	}
	for _, v := range values {
		step := max(last(v, digits), finest)
		if single {
			step = max(step, math.Ldexp(1, math.Ilogb(v)-23))
		}
		norm = math.Hypot(norm, step/math.Sqrt(12*float64(len(runs))))
	}
	return norm
}
