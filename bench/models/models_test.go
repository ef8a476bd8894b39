package models

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
)

// The files hold values of a separate implementation in NumPy. Column yJ is
// input J, scaled to [−1, 1], and column uJ is output J.
func TestModelsMatchReferenceValues(t *testing.T) {
	for _, m := range slices.Concat(Standard, Rough) {
		t.Run(m.Name, func(t *testing.T) {
			file, err := os.Open(filepath.Join("testdata", m.Name+".csv"))
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			rows, err := csv.NewReader(file).ReadAll()
			if err != nil || len(rows) < 2 || len(rows[0]) <= len(m.Inputs) {
				t.Fatalf("no reference values: %v", err)
			}
			for _, row := range rows[1:] {
				in, out := make([]float64, len(m.Inputs)), make([]float64, m.Outputs)
				for j, d := range m.Inputs {
					in[j] = d.Lo + (number(t, row[j])+1)/2*(d.Hi-d.Lo)
				}
				if err := m.Run(out, in); err != nil {
					t.Fatal(err)
				}
				for j := len(in); j < len(row); j++ {
					got, want := out[int(number(t, rows[0][j][1:]))], number(t, row[j])
					if !(math.Abs(got-want) <= 1e-11*math.Abs(want)) {
						t.Errorf("%s = %.15g, want %.15g", rows[0][j], got, want)
					}
				}
			}
		})
	}
}

func number(t *testing.T, text string) float64 {
	t.Helper()
	v, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return v
}
