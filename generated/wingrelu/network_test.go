package wingrelu

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
)

// A layer is the affine map matrix · v + bias.
type layer struct {
	matrix [][]float64
	bias   []float64
}

// readLayers returns the network in opgen.lock, with dense matrices.
func readLayers(t *testing.T) (layers []layer) {
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	var lock struct {
		Stages []struct {
			Kind   string
			Layers []struct {
				Bias string
				Cols int
				Rows []string
			}
		}
	}
	text, err := os.ReadFile("opgen.lock")
	check(err)
	check(json.Unmarshal(text, &lock))
	for lock.Stages[0].Kind != "network" {
		lock.Stages = lock.Stages[1:]
	}
	for _, stored := range lock.Stages[0].Layers {
		var l layer
		for r, word := range strings.Fields(stored.Bias) {
			bias, err := strconv.ParseFloat(word, 64)
			check(err)
			row := make([]float64, stored.Cols)
			for _, entry := range strings.Fields(stored.Rows[r]) {
				var column int
				var weight float64
				_, err := fmt.Sscanf(entry, "%d:%g", &column, &weight)
				check(err)
				row[column] = weight
			}
			l.matrix, l.bias = append(l.matrix, row), append(l.bias, bias)
		}
		layers = append(layers, l)
	}
	return layers
}

// evaluate uses nothing but matrix products and max(0, x).
func evaluate(layers []layer, v []float64) []float64 {
	for i, l := range layers {
		next := make([]float64, len(l.bias))
		for r, row := range l.matrix {
			next[r] = l.bias[r]
			for c, weight := range row {
				next[r] += weight * v[c]
			}
			if i < len(layers)-1 {
				next[r] = max(0, next[r])
			}
		}
		v = next
	}
	return v
}

func TestPackageIsThePlainNetwork(t *testing.T) {
	const points = 200
	lo := [NumInputs]float64{150, 220, 6, -10, 16, 0.5, 0.08, 2.5, 1700, 0.025}
	hi := [NumInputs]float64{200, 300, 10, 10, 45, 1, 0.18, 6, 2500, 0.08}
	random := rand.New(rand.NewPCG(1, 1))
	in, batch := make([]float64, points*NumInputs), make([]float64, points)
	for i := range in {
		j := i % NumInputs
		in[i] = lo[j] + random.Float64()*(hi[j]-lo[j])
	}
	if err := EvalBatch(batch, in); err != nil {
		t.Fatal(err)
	}
	layers := readLayers(t)
	for i := range points {
		point, single := in[i*NumInputs:][:NumInputs], make([]float64, 1)
		if err := Eval(single, point); err != nil {
			t.Fatal(err)
		}
		if want := evaluate(layers, point)[0]; !(math.Abs(single[0]-want) < 1e-10 && math.Abs(batch[i]-want) < 1e-10) {
			t.Fatalf("at %v, Eval gives %v, EvalBatch %v and the plain loop %v", point, single[0], batch[i], want)
		}
	}
}
