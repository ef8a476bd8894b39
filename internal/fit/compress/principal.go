package compress

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// principal returns e in its leading principal components, and the square of
// the error that this makes, in units of limit².
func (e expansion) principal(limit float64) (expansion, float64) {
	residual := stack(e.rows)
	residual.Scale(1/limit, residual)
	coefficients, basis, outside := rowSpace(residual, rangeShare)

	axes := principalAxes(coefficients)
	coefficients = product(coefficients, axes.T())
	modes := product(axes, basis)
	if e.modes != nil {
		_, rank := modes.Dims()
		modes = product(modes, stack(e.modes[:rank]))
	}
	weights := columnEnergies(coefficients)
	coefficients.Scale(limit, coefficients)

	// Trailing values that hardly differ from zero need no place in the modes.
	result := expansion{indices: e.indices, rows: rowsOf(coefficients), modes: rowsOf(modes)}
	width, trimmed := len(e.mean), 0.0
	for ; width > 1; width-- {
		energy := square(e.mean[width-1] / limit)
		for j, mode := range result.modes {
			if width <= len(mode) {
				energy += weights[j] * square(mode[width-1])
			}
		}
		if trimmed+energy > trimShare {
			break
		}
		trimmed += energy
	}
	result.mean = e.mean[:width]
	for j, mode := range result.modes {
		result.modes[j] = pad(mode, width)
	}
	return result, square(math.Sqrt(outside) + math.Sqrt(trimmed))
}

// rowSpace factors a as coefficients · basis + residual, where the basis has
// orthonormal rows and the residual's squares sum to outside ≤ budget. It
// leaves the residual in a. This is Gram–Schmidt with pivoting, a panel of rows
// at a time, so its cost grows with the rank needed and it squares no entry.
func rowSpace(a *mat.Dense, budget float64) (coefficients, basis *mat.Dense, outside float64) {
	const panelSize = 48
	rows := rowsOf(a)
	energies, order := make([]float64, len(rows)), make([]int, len(rows))
	factors := make([][]float64, len(rows))
	var panels []*mat.Dense
	var directions [][]float64
	for {
		for i, row := range rows {
			energies[i], order[i] = floats.Dot(row, row), i
		}
		outside = floats.Sum(energies)
		room := min(len(rows), len(rows[0])) - len(directions)
		if outside <= budget || room == 0 {
			return stack(factors), stack(directions), outside
		}
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(energies[j], energies[i]) })
		var largest [][]float64
		for _, i := range order[:min(panelSize, room)] {
			largest = append(largest, rows[i])
		}
		// Orthonormalising magnifies what rounding left of earlier directions,
		// so it is done again without that.
		panel := orthonormalise(stack(largest), 1e-6)
		for _, earlier := range panels {
			subtractProduct(panel, product(panel, earlier.T()), earlier)
		}
		panel = orthonormalise(panel, 1e-3)

		shares := product(a, panel.T())
		subtractProduct(a, shares, panel)
		for i, share := range rowsOf(shares) {
			factors[i] = append(factors[i], share...)
		}
		panels, directions = append(panels, panel), append(directions, rowsOf(panel)...)
	}
}

// orthonormalise returns an orthonormal basis of the rows of a, which it
// spoils, down to cutoff times the longest. Each pivot is the first row that is
// at least half as long as any other, a choice that rounding rarely changes.
func orthonormalise(a *mat.Dense, cutoff float64) *mat.Dense {
	rows := rowsOf(a)
	var basis [][]float64
	for floor := 0.0; len(rows) > 0 && len(basis) < len(rows[0]); {
		energies := make([]float64, len(rows))
		for i, row := range rows {
			energies[i] = floats.Dot(row, row)
		}
		top := floats.Max(energies)
		if floor = max(floor, top*cutoff*cutoff); top <= floor {
			break
		}
		i := slices.IndexFunc(energies, func(e float64) bool { return e >= 0.24*top })
		pivot := rows[i]
		floats.Scale(1/math.Sqrt(energies[i]), pivot)
		basis, rows = append(basis, pivot), slices.Delete(rows, i, i+1)
		for _, row := range rows {
			floats.AddScaled(row, -floats.Dot(row, pivot), pivot)
		}
	}
	return stack(basis)
}

// principalAxes returns the right singular vectors of a, as rows, the largest first.
func principalAxes(a *mat.Dense) *mat.Dense {
	terms, n := a.Dims()
	var eigen mat.EigenSym
	var vectors mat.Dense
	if !eigen.Factorize(mat.NewSymDense(n, product(a.T(), a).RawMatrix().Data), true) {
		panic("compress: a block has coefficients that are not finite")
	}
	eigen.VectorsTo(&vectors)
	energies, axes := eigen.Values(nil), rowsOf(mat.DenseCopyOf(vectors.T()))
	slices.Reverse(energies)
	slices.Reverse(axes)

	turned := product(a, stack(axes).T())
	for start, end := 0, 1; start < n; start, end = end, end+1 {
		// The Gram matrix cannot tell the small components apart, but theirs can.
		turn := principalAxes
		if energies[start] < 1e-10*energies[0] {
			end = n
		} else {
			// Signs, and axes of equal energy, are settled by the terms' order.
			turn = canonicalAxes
			for end < n && energies[end] >= energies[start]*(1-1e-9) {
				end++
			}
		}
		group := mat.DenseCopyOf(turned.Slice(0, terms, start, end))
		copy(axes[start:], rowsOf(product(turn(group), stack(axes[start:end]))))
	}
	return stack(axes)
}

// canonicalAxes turns orthogonal columns of equal length so that the first
// large row has a single entry, which is positive, and so on.
func canonicalAxes(a *mat.Dense) *mat.Dense { return orthonormalise(a, 0) }
