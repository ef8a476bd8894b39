package greedy

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
)

// A Choice is some terms, in the order in which they were chosen.
type Choice struct {
	Terms []string
	Best  int     // how many of them predict best, when each point is left out in turn
	Error float64 // the root mean square that those then leave
}

// Choose returns the terms that orthogonal least squares takes for z, which has a row for
// each of the table's points. It starts from the given ones, or else from the constant, and
// goes on to those that are [Near] one taken. Given ones keep their first degree.
func Choose(inputs Table, z linalg.Matrix, most int, starts ...string) (choice Choice) {
	const independent = 1e-3 // of a term's mean square, outside the span of those taken
	type candidate struct {
		degrees         string
		column, overlap []float64 // outside that span, and its products with z
		whole           float64   // its square
	}
	var candidates []candidate
	var basis [][]float64
	residuals, seen := z.Clone(), map[string]bool{}
	offer := func(all []string) {
		all = slices.DeleteFunc(all, func(degrees string) bool { return seen[degrees] })
		if len(all) == 0 {
			return
		}
		columns := inputs.Products(all)
		overlaps := linalg.Mul(columns, residuals)
		for i, column := range columns.Slices() {
			whole := floats.Dot(column, column)
			for _, q := range basis {
				floats.AddScaled(column, -floats.Dot(q, column), q)
			}
			seen[all[i]], candidates = true, append(candidates, candidate{all[i], column, overlaps.Row(i), whole})
		}
	}
	fixed := min(len(starts), 1)
	if starts == nil {
		starts = []string{string(make([]byte, len(inputs)))}
	}
	offer(slices.Clone(starts))
	leverages := make([]float64, z.Rows)
	choice.Error = math.Inf(1)
	for len(choice.Terms) < most {
		next, highest := -1, -1.0
		for i, c := range candidates {
			if square := floats.Dot(c.column, c.column); square > independent*c.whole && floats.Dot(c.overlap, c.overlap)/square > highest {
				next, highest = i, floats.Dot(c.overlap, c.overlap)/square
			}
		}
		if next < 0 {
			break
		}
		taken := candidates[next]
		q, shares, length := taken.column, taken.overlap, floats.Norm(taken.column, 2)
		floats.Scale(1/length, q)
		floats.Scale(1/length, shares)
		candidates, basis, choice.Terms = slices.Delete(candidates, next, next+1), append(basis, q), append(choice.Terms, taken.degrees)
		for _, c := range candidates {
			along := floats.Dot(q, c.column)
			floats.AddScaled(c.column, -along, q)
			floats.AddScaled(c.overlap, -along, shares)
		}
		var leftOut float64
		for i, row := range residuals.Slices() {
			floats.AddScaled(row, -q[i], shares)
			leverages[i] += q[i] * q[i]
			leftOut += floats.Dot(row, row) / ((1 - leverages[i]) * (1 - leverages[i]))
		}
		if err := math.Sqrt(leftOut / float64(z.Rows)); err < choice.Error {
			choice.Best, choice.Error = len(choice.Terms), err
		}
		offer(slices.DeleteFunc(Near(taken.degrees), func(term string) bool { return term[:fixed] != taken.degrees[:fixed] }))
	}
	return choice
}

// Near returns the degrees that are one or two higher in a variable, or one lower.
func Near(degrees string) (all []string) {
	for j := range len(degrees) {
		for _, change := range []int{1, 2, -1} {
			if degree := int(degrees[j]) + change; 0 <= degree && degree <= HighestDegree {
				all = append(all, degrees[:j]+string([]byte{byte(degree)})+degrees[j+1:])
			}
		}
	}
	return all
}
