package surrogatetest

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestRandomIsValid(t *testing.T) {
	for seed := range uint64(60) {
		if err := Random(seed, AnyShape(seed)).Validate(); err != nil {
			t.Errorf("seed %d, %+v: %v", seed, AnyShape(seed), err)
		}
	}
}

// The program and the plain interpreter share no code.
func TestRandomStagesAreValidAndOfOrderOne(t *testing.T) {
	for seed := range uint64(300) {
		s := RandomStages(seed)
		if err := s.Validate(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		point := Points(s, seed, 1)
		want := Naive(s, point)
		if got, err := s.Program().Run(point); err != nil || !floats.EqualApprox(got, want, 1e-13) || floats.Norm(want, math.Inf(1)) > 20 {
			t.Errorf("seed %d: got %v, %v; want %v", seed, got, err, want)
		}
	}
}
