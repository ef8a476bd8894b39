package surrogate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Statistics describe one output's polynomial under the inputs' distributions.
type Statistics struct {
	Mean, Variance []float64 // of each value

	// First and Total have the Sobol' indices of each input: the share of the
	// variance that it causes alone, and with all its interactions. The values
	// of a vector or field input form one group, and the variances of an
	// output's values are summed. A constant's indices are 0.
	First, Total []float64

	// Exact is true if the figures follow from the coefficients. With a [Link]
	// they are integrated numerically, and Rough is true if that took a lattice
	// rule, which gives 3 to 5 digits where Gauss's rule gives about 10.
	Exact, Rough bool
}

// Constant reports whether the output depends on no input.
func (st *Statistics) Constant() bool { return floats.Sum(st.Variance) == 0 }

// Deviation returns the standard deviation of each value.
func (st *Statistics) Deviation() []float64 {
	deviation := make([]float64, len(st.Variance))
	for k, v := range st.Variance {
		deviation[k] = math.Sqrt(v)
	}
	return deviation
}

// Ranking lists the inputs by falling total index.
func (st *Statistics) Ranking() []int { return descending(st.Total) }

// descending lists the positions of the values, that of the largest first.
func descending(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[j], values[i]) })
	return order
}

// Statistics returns those of each output. A network has its polynomial's.
func (s *Surrogate) Statistics() []Statistics {
	var groups []int // the input of each coordinate
	for i := range s.Inputs {
		groups = append(groups, slices.Repeat([]int{i}, len(s.Inputs[i].Coordinates))...)
	}
	all := make([]Statistics, len(s.Outputs))
	for i := range all {
		st, out := &all[i], &s.Outputs[i]
		st.First, st.Total = make([]float64, len(s.Inputs)), make([]float64, len(s.Inputs))
		if out.Link == (Link{}) {
			st.fromCoefficients(out, groups)
		} else {
			st.byIntegration(out, s.Coordinates(), groups)
		}
		// So far First and Total hold variances.
		if variance := floats.Sum(st.Variance); variance > 0 {
			for g := range st.Total {
				st.Total[g] = min(st.Total[g]/variance, 1)
				st.First[g] = min(max(st.First[g]/variance, 0), st.Total[g])
			}
		}
	}
	return all
}

// fromCoefficients uses Parseval's identity: each term but the constant adds
// the square of its decoded coefficients to the variance.
func (st *Statistics) fromCoefficients(out *Output, groups []int) {
	var constant []float64
	terms := out.Terms
	if len(terms) > 0 && len(terms[0].Index) == 0 {
		constant, terms = terms[0].Coefficients, terms[1:]
	}
	st.Exact, st.Mean, st.Variance = true, out.Decode(constant), make([]float64, out.Size())
	for i, variance := range termVariances(out, terms, st.Variance) {
		index, last := terms[i].Index, -1
		for _, f := range index {
			if g := groups[f.Coordinate]; g != last {
				st.Total[g] += variance
				last = g
			}
		}
		if groups[index[0].Coordinate] == last {
			st.First[last] += variance
		}
	}
}

// termVariances returns each term's variance summed over the output's values,
// and adds to pointwise each value's variance summed over the terms.
func termVariances(out *Output, terms []Term, pointwise []float64) []float64 {
	linear := *out
	linear.Offset = nil

	// Terms that feed few components share the decoding of those; the others
	// are decoded one by one.
	shared := 0
	if out.Modes != nil {
		shared = len(out.Modes)
	} else if out.Synthesis != nil {
		shared = min(out.Rank(), len(terms), 64)
	}
	variances := make([]float64, len(terms))
	var short []int
	for i, t := range terms {
		values := t.Coefficients
		if len(values) <= shared {
			short = append(short, i)
			continue
		}
		if out.Synthesis != nil {
			values = linear.Decode(values)
		}
		for k, v := range values {
			pointwise[k] += v * v
			variances[i] += v * v
		}
	}
	if short == nil {
		return variances
	}

	// With the decoded components as the rows of B, a term c has the variance
	// cᵀ(BBᵀ)c, and the values have the diagonal of Bᵀ(Σccᵀ)B.
	basis := mat.NewDense(shared, out.Size(), nil)
	for j := range shared {
		unit := make([]float64, j+1)
		unit[j] = 1
		basis.SetRow(j, linear.Decode(unit))
	}
	var gram, product mat.Dense
	gram.Mul(basis, basis.T())
	covariance := mat.NewDense(shared, shared, nil)
	for _, i := range short {
		c := terms[i].Coefficients
		for j, cj := range c {
			variances[i] += cj * floats.Dot(gram.RawRowView(j)[:len(c)], c)
			floats.AddScaled(covariance.RawRowView(j)[:len(c)], cj, c)
		}
		variances[i] = max(variances[i], 0)
	}
	product.Mul(covariance, basis)
	product.MulElem(&product, basis)
	for j := range shared {
		floats.Add(pointwise, product.RawRowView(j))
	}
	for k, v := range pointwise {
		pointwise[k] = max(v, 0) // rounding may leave a zero just below
	}
	return variances
}
