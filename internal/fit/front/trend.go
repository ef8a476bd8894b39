package front

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
)

// chooseTrend returns terms for z, which has a row for each of the table's points, in
// the order in which orthogonal least squares takes them, and how many of them predict
// best when each point is left out in turn. A term may follow one that is a degree or two lower.
func chooseTrend(inputs table, z linalg.Matrix, most int) (terms []string, best int) {
	const independent = 1e-3 // of a term's mean square, outside the span of those taken
	type candidate struct {
		degrees         string
		column, overlap []float64 // outside that span, and its products with z
	}
	var candidates []candidate
	var basis [][]float64
	n, residuals, seen := float64(z.Rows), z.Clone(), map[string]bool{}
	offer := func(all []string) {
		all = slices.DeleteFunc(all, func(degrees string) bool { return seen[degrees] })
		if len(all) == 0 {
			return
		}
		columns := inputs.products(all)
		overlaps := linalg.Mul(columns, residuals)
		for i, column := range columns.Slices() {
			for _, q := range basis {
				floats.AddScaled(column, -floats.Dot(q, column), q)
			}
			seen[all[i]], candidates = true, append(candidates, candidate{all[i], column, overlaps.Row(i)})
		}
	}
	offer([]string{string(make([]byte, len(inputs)))})
	leverages, least := make([]float64, z.Rows), math.Inf(1)
	for len(terms) < most {
		next, highest := -1, -1.0
		for i, c := range candidates {
			if square := floats.Dot(c.column, c.column); square > independent*n && floats.Dot(c.overlap, c.overlap)/square > highest {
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
		candidates, basis, terms = slices.Delete(candidates, next, next+1), append(basis, q), append(terms, taken.degrees)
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
		if leftOut < least {
			best, least = len(terms), leftOut
		}
		offer(near(taken.degrees))
	}
	return terms, best
}

// near returns the degrees that are one or two higher in a variable, or one lower.
func near(degrees string) (all []string) {
	for j := range len(degrees) {
		for _, change := range []int{1, 2, -1} {
			if degree := int(degrees[j]) + change; 0 <= degree && degree <= highestDegree {
				all = append(all, degrees[:j]+string([]byte{byte(degree)})+degrees[j+1:])
			}
		}
	}
	return all
}

// span returns an orthonormal basis, in columns, of some terms at the table's points,
// and the matrix that turns the terms into it.
func (t table) span(terms []string) (basis, root linalg.Matrix) {
	design := t.products(terms).T()
	root = linalg.InverseGramRoot(design)
	root = linalg.Mul(root, linalg.InverseGramRoot(linalg.Mul(design, root))) // for the digits that a Gram matrix loses
	return linalg.Mul(design, root), root
}
