package builder

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/internal/linalg"
)

func TestIndependentFieldsFormNoClusters(t *testing.T) {
	for modes := 1; modes <= 6; modes++ {
		var found int
		for seed := range 60 {
			if newSketch(linalg.Normals(rand.New(rand.NewPCG(uint64(seed), 2)), 40<<(seed%4), modes).Slices()).clusters() != nil {
				found++
			}
		}
		if found > 1 {
			t.Errorf("%d of 60 tables of %d modes were taken for clusters", found, modes)
		}
	}
}

func TestNoisyCopiesFormClusters(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, copies := range []int{2, 5, 30} {
		const originals, modes = 20, 10
		fields, centres := linalg.Normals(random, originals*copies, modes).Scale(0.05).Slices(), linalg.Normals(random, originals, modes)
		for i, a := range fields {
			floats.Add(a, centres.Row(i%originals))
		}
		labels := newSketch(fields).clusters()
		if labels == nil {
			t.Fatalf("%d copies form no clusters", copies)
		}
		for i, label := range labels {
			if label != labels[i%originals] || label == labels[(i+1)%originals] {
				t.Fatalf("%d copies have the labels %v", copies, labels)
			}
		}
	}
}
