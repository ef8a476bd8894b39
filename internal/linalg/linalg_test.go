package linalg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

// random returns a matrix that is a view into a larger one.
func random(rows, cols int, seed uint64) Matrix {
	a, r := New(rows+1, cols+3), rand.New(rand.NewPCG(seed, 0))
	for i := range a.data {
		a.data[i] = r.NormFloat64()
	}
	return a.View(1, 2, rows, cols)
}

func gonum(a Matrix) *mat.Dense { return mat.NewDense(a.Rows, a.Cols, a.Clone().data) }

func TestProducts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 130)
		m, k, n := size.Draw(t, "m"), size.Draw(t, "k"), size.Draw(t, "n")
		a, b := random(m, k, 1), random(k, n, 2)
		var want mat.Dense
		want.Mul(gonum(a), gonum(b))
		for name, got := range map[string]Matrix{"Mul": Mul(a, b), "MulT": MulT(a, b.T()), "TMul": TMul(a.T(), b)} {
			if !mat.EqualApprox(gonum(got), &want, 1e-12) {
				t.Errorf("%s differs from gonum's product", name)
			}
		}
	})
}

func TestInverseRoot(t *testing.T) {
	for _, n := range []int{1, 32, 33, 230} {
		a := random(2*n, n, 3)
		u, shift := InverseRoot(Gram(a), 0.5)
		if shift != 0.5 {
			t.Errorf("n = %d: the shift rose to %g", n, shift)
		}
		// Uᵀ·(AᵀA + shift·I)·U is the identity.
		white := MulUpper(a, u)
		got := TMul(white, white).Add(shift, TMul(u, u))
		for i := range n {
			got.Row(i)[i]--
		}
		if e := got.Energy(); !(e < 1e-24) {
			t.Errorf("n = %d: %g from the identity", n, math.Sqrt(e))
		}
	}
}

// A smooth kernel's leading blocks are nearly singular, as regression's covariances are.
func TestInverseRootKeepsATinyShift(t *testing.T) {
	const terms, points = 100, 400
	a, r := New(terms, points), rand.New(rand.NewPCG(4, 0))
	for i := range points {
		angle := math.Pi * r.Float64()
		for k := range terms {
			a.Row(k)[i] = math.Pow(0.7, float64(k)) * math.Cos(float64(k)*angle)
		}
	}
	if _, shift := InverseRoot(Gram(a), 1e-12); shift != 1e-12 {
		t.Errorf("the shift rose to %g", shift)
	}
}

func TestInverseRootRaisesTheShift(t *testing.T) {
	u, shift := InverseRoot(Stack([][]float64{{1, 2}, {2, 1}}), 0.03) // eigenvalues 3 and −1
	if math.Abs(shift-3) > 1e-12 || math.Abs(u.Row(0)[0]-0.5) > 1e-12 {
		t.Errorf("shift %g and root %v, want 3 and 0.5 first", shift, u.Row(0))
	}
}

func TestOrthonormaliseSpansDependentVectors(t *testing.T) {
	const count, rank, width = 12, 5, 30
	a := Mul(random(count, rank, 1), random(rank, width, 2))
	for name, pivot := range map[string]Pivot{"InOrder": InOrder(1e-9), "Longest": Longest(1e-9), "FirstLong": FirstLong(1e-9)} {
		vectors := a.Clone().Slices()
		basis, _ := Orthonormalise(nil, vectors[:2], pivot)
		basis, from := Orthonormalise(basis, vectors[2:], pivot)
		if len(basis) != rank || len(from) != rank-2 {
			t.Fatalf("%s: %d vectors, of which %d are new", name, len(basis), len(from))
		}
		var overlap, projected mat.Dense
		q := gonum(Stack(basis))
		overlap.Mul(q, q.T())
		projected.Product(gonum(a), q.T(), q)
		if !mat.EqualApprox(&overlap, mat.NewDiagDense(rank, slices.Repeat([]float64{1}, rank)), 1e-14) || !mat.EqualApprox(&projected, gonum(a), 1e-12) {
			t.Errorf("%s gives no orthonormal basis of the span", name)
		}
	}
}

func TestConjugateGradientsEndInAsManyStepsAsEigenvalues(t *testing.T) {
	diagonal, b, x := []float64{1, 2, 2, 4}, []float64{3, 2, -4, 1}, make([]float64, 4)
	apply, identity := func(out, in []float64) { floats.MulTo(out, diagonal, in) }, func(out, in []float64) { copy(out, in) }
	if ConjugateGradients(x, b, apply, identity, 1e-12, 2) == nil {
		t.Error("two steps sufficed for three eigenvalues")
	}
	if err := ConjugateGradients(x, b, apply, identity, 1e-12, 3); err != nil || !floats.EqualApprox(x, []float64{3, 1, -2, 0.25}, 1e-12) {
		t.Errorf("the solution is %v: %v", x, err)
	}
}

func TestEigen(t *testing.T) {
	values, vectors := Eigen(Stack([][]float64{{2, -1}, {0, 2}}))
	if first := vectors.Row(0); !floats.EqualApprox(values, []float64{3, 1}, 1e-12) || math.Abs(first[0]*first[1]+0.5) > 1e-12 {
		t.Errorf("the values are %v and the first vector is %v, want 3, 1 and ±(1, −1)/√2", values, first)
	}
}
