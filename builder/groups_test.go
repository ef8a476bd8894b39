package builder_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestMirroredCopiesDoNotFlatterTheError(t *testing.T) {
	const nodes = 6
	fresh := func(random *rand.Rand) (a []float64) {
		for range nodes {
			a = append(a, random.NormFloat64())
		}
		return a
	}
	var last []float64
	augmented := func(random *rand.Rand) (a []float64) {
		if a, last = last, nil; a == nil {
			a = fresh(random)
			last = slices.Clone(a)
			slices.Reverse(last)
		}
		return a
	}
	f := func(a []float64) (sum float64) {
		for _, v := range a {
			sum += v + 0.5*math.Sin(3*v)
		}
		return sum
	}
	p := newProject(t, nil)
	p.writeRows(100, augmented, f)
	s := p.build("model: {table: rows.txt}\ninputs: [{name: a, field: {grid: [6]}}]\nholdout: 30")
	if !slices.ContainsFunc(s.Build.Notes, func(note string) bool { return strings.Contains(note, "50 rows that") }) {
		t.Errorf("the notes are %q", s.Build.Notes)
	}
	if runs := s.Build.Runs(); runs != 85 {
		t.Errorf("%d runs; want 35 pairs fitted, and one row each of 15 held out", runs)
	}
	if _, miss := onFresh(s, fresh, f); s.Outputs[0].Accuracy.Bound < miss {
		t.Errorf("the error is %v, and its bound %v", miss, s.Outputs[0].Accuracy.Bound)
	}
}

func TestRepeatedFieldsDoNotFlatterTheError(t *testing.T) {
	const nodes = 8
	fresh := func(random *rand.Rand) []float64 { return slices.Concat(wavy(random, nodes), wavy(random, nodes)) }
	f := func(x []float64) float64 { return math.Sin(9*x[0]*x[3]) + math.Sin(9*x[nodes]*x[nodes+5]) }
	for name, sizes := range map[string][2]int{"a sweep": {12, 144}, "crossed": {12, 12}} {
		var pool [][]float64
		for random := rand.New(rand.NewPCG(5, 6)); len(pool) < sizes[1]; {
			pool = append(pool, fresh(random))
		}
		row := -1
		p := newProject(t, nil)
		p.writeRows(144, func(*rand.Rand) []float64 {
			row++
			return slices.Concat(pool[row/sizes[0]][:nodes], pool[row%sizes[1]][nodes:])
		}, f)
		s := p.build("model: {table: rows.txt}\nform: polynomial\nholdout: 48",
			"inputs: [{name: a, field: {grid: [8], basis: kl}}, {name: b, field: {grid: [8], basis: kl}}]")
		// 8 of the 12 groups are fitted, and if crossed, only with the fields b that no test has.
		if fitted := len(s.Build.Fitted); name == "a sweep" && fitted != 96 || name == "crossed" && (fitted < 80 || fitted > 88) {
			t.Errorf("%s: %d rows are fitted", name, fitted)
		}
		// Two to four rows test the fit, which shows only the error's order. On fitted fields there is next to none.
		if answered, miss := onFresh(s, fresh, f); answered < 0.9 || s.Outputs[0].Accuracy.Bound < miss/20 {
			t.Errorf("%s: %v of fresh fields are answered with the error %v, and its bound is %v", name, answered, miss, s.Outputs[0].Accuracy.Bound)
		}
	}
}

func TestTrajectoriesStayOnOneSide(t *testing.T) {
	for trajectories, want := range map[int]int{1: 10, 12: 12} {
		var text strings.Builder
		random := rand.New(rand.NewPCG(1, 2))
		for range trajectories {
			a := wavy(random, 4)
			for range 60 / trajectories {
				u := []float64{a[1], a[2], a[3], 0.5*a[1] - a[0]}
				fmt.Fprintln(&text, strings.Trim(fmt.Sprint(slices.Concat(a, u)), "[]"))
				a = u
			}
		}
		p := newProject(t, nil)
		p.write("rows.txt", text.String())
		s := p.build("model: {table: rows.txt}\nform: polynomial\nholdout: 15", "inputs: [{name: a, field: {grid: [4]}}]", "outputs: [{name: u, field: {grid: [4]}}]")
		// Three sequences are held out.
		if fitted := len(s.Build.Fitted); fitted != 60-3*60/want || !strings.Contains(strings.Join(s.Build.Notes, " "), fmt.Sprint(want, " sequences")) {
			t.Errorf("%d trajectories: %d rows are fitted, with the notes %q", trajectories, fitted, s.Build.Notes)
		}
	}
}

func TestWindowsAndIncrementsAreSteps(t *testing.T) {
	t.Parallel()
	for times, row := range map[string]func(before, now, after []float64) []float64{
		", time: [0, 1]": func(before, now, after []float64) []float64 { return slices.Concat(before, now, after) },
		"": func(_, now, after []float64) []float64 {
			return slices.Concat(now, floats.SubTo(make([]float64, 4), after, now))
		},
	} {
		var text strings.Builder
		random := rand.New(rand.NewPCG(1, 2))
		for range 12 {
			states := [][]float64{wavy(random, 4)}
			for i := range 6 {
				a := states[i]
				if states = append(states, []float64{a[1], a[2], a[3], 0.5*a[1] - a[0]}); i > 0 {
					fmt.Fprintln(&text, strings.Trim(fmt.Sprintf("%.7g", row(states[i-1], a, states[i+1])), "[]"))
				}
			}
		}
		p := newProject(t, nil)
		p.write("rows.txt", text.String())
		s := p.build("model: {table: rows.txt}\nform: polynomial\nholdout: 15", "inputs: [{name: a, field: {grid: [4]"+times+"}}]", "outputs: [{name: u, field: {grid: [4]}}]")
		if fitted := len(s.Build.Fitted); fitted != 45 || !strings.Contains(strings.Join(s.Build.Notes, " "), "12 sequences") {
			t.Errorf("with %q, %d rows are fitted, with the notes %q", times, fitted, s.Build.Notes)
		}
	}
}

func TestSnapshotsDoNotFlatterTheError(t *testing.T) {
	t.Parallel()
	const nodes, cases, steps = 12, 15, 8
	fresh := func(random *rand.Rand) []float64 { return wavy(random, nodes) }
	f := func(a []float64) float64 { return math.Sin(a[0]*a[3]) + math.Sin(2*a[7]) + math.Cos(a[5]-a[10]) }
	order := rand.New(rand.NewPCG(3, 4)).Perm(cases * steps)
	for name, place := range map[string]func(row int) (int, int){
		"case by case": func(row int) (int, int) { return row / steps, row % steps },
		"time by time": func(row int) (int, int) { return row % cases, row / cases },
		"shuffled":     func(row int) (int, int) { return order[row] / steps, order[row] % steps },
	} {
		row := -1
		p := newProject(t, nil)
		p.writeRows(cases*steps, func(*rand.Rand) []float64 {
			row++
			c, step := place(row)
			random := rand.New(rand.NewPCG(uint64(c), 7))
			start := fresh(random)
			return floats.AddScaledTo(start, start, 0.02*float64(step), fresh(random))
		}, f)
		s := p.build("model: {table: rows.txt}\nform: polynomial\nholdout: 40\ndomain: ranges\ninputs: [{name: a, field: {grid: [12]}}]")
		if notes := strings.Join(s.Build.Notes, " "); !strings.Contains(notes, map[bool]string{true: "15 tight groups", false: " sequences"}[name == "shuffled"]) {
			t.Errorf("%s: the notes are %q", name, notes)
		}
		if _, miss := onFresh(s, fresh, f); s.Outputs[0].Accuracy.Bound < miss/2 {
			t.Errorf("%s: the error is %v, and its bound %v", name, miss, s.Outputs[0].Accuracy.Bound)
		}
	}
}
