package dense

import (
	"math"
	"math/rand/v2"
	"testing"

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

func TestEigenvectors(t *testing.T) {
	v := Eigenvectors(Stack([][]float64{{2, -1}, {0, 2}}))
	if largest := v.T().Row(0); math.Abs(largest[0]*largest[1]+0.5) > 1e-12 {
		t.Errorf("the first eigenvector is %v, want ±(1, −1)/√2", largest)
	}
}
