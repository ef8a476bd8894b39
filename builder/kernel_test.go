package builder_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/opgen/opgen/bench/models"
)

func TestARoughTableOfFieldsGetsAnotherCore(t *testing.T) {
	t.Parallel()
	const nodes = 9
	field := func(x float64) (u []float64) {
		for i := range nodes {
			u = append(u, math.Abs(math.Sin(11*x))*math.Cos(float64(i)/3)+math.Abs(math.Sin(7*x+1))*float64(i)/nodes)
		}
		return u
	}
	random, p := rand.New(rand.NewPCG(1, 2)), newProject(t, nil)
	var text string
	for range 700 {
		x := random.Float64()
		text += strings.Trim(fmt.Sprint(append([]float64{x}, field(x)...)), "[]") + "\n"
	}
	p.write("runs.csv", text)
	const table = "model: {table: runs.csv}\ninputs: [{name: x}]\noutputs: [{name: u, field: {grid: [9], basis: legendre}}]"
	errors := map[string]float64{}
	for _, form := range []string{"auto", "polynomial"} {
		s := p.build(table, "form: "+form)
		var truth, values [][]float64
		evaluator := s.Evaluator()
		for _, x := range (models.Model{Inputs: s.Laws()}).Points(5000, 1) {
			truth, values = append(truth, field(x[0])), append(values, make([]float64, nodes))
			if err := evaluator.Eval(values[len(values)-1], x); err != nil {
				t.Fatal(err)
			}
		}
		errors[form] = models.RelativeError(truth, values)
		if single := s.Expansions()[0] != nil; single != (form == "polynomial") {
			t.Errorf("form %s gives a %s", form, s.Summary().Description)
		}
	}
	t.Log(errors)
	if !(errors["auto"] < errors["polynomial"]/2) {
		t.Errorf("the errors are %v", errors)
	}
}
