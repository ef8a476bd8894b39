// Package interpolate is the method of adaptive sparse interpolation.
//
// It grows a downward-closed set of multi-indices, one model run for each, and
// takes next the index whose surplus it predicts to be largest. A few runs at
// random points check the result. When their error is far above the predicted
// one, a hunt finds the inputs that hide it.
package interpolate

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/opgen/opgen/builder/fit"
	"github.com/opgen/opgen/builder/interpolate/newton"
)

type method struct {
	fit.Problem
	grid   *newton.Grid
	values [][]float64 // at the grid's nodes
	runs   int

	// Everything that steers works on sketches of the values.
	blocks    []*block
	table     *newton.Table
	predictor predictor
	margin    margin
	checks    []*newton.Residual
	hunt      hunt
}

// New returns the method for p.
func New(p fit.Problem) fit.Method {
	m := &method{Problem: p, grid: newton.NewGrid(p.Distributions)}
	var width int
	m.blocks, width = newBlocks(p.Blocks)
	m.table = newton.NewTable(m.grid, width)
	m.predictor = newPredictor(m.grid, p.Importance)
	m.margin = newMargin(&m.predictor)
	return m
}

// Propose implements [fit.Method].
func (m *method) Propose(least int) [][]float64 {
	random := rand.New(rand.NewPCG(m.Seed, uint64(m.runs)))
	if m.exact() {
		return m.confirmations(least, random)
	}
	// Little is learnt from 3% more runs, or while inputs remain untried.
	size := max(least, 1+m.runs/32, min(m.predictor.untried(), 256))

	var batch [][]float64
	if m.runs == 0 {
		batch = append(batch, m.grid.Point(nil))
	}
	batch = append(batch, m.hunt.trials(m.grid, size/2, random)...)
	checks := len(m.checks)
	for ix := range m.margin.plan(m.hunt.box(m.grid), size) {
		batch = append(batch, m.grid.Point(ix))
		if checks < checksDue(m.runs+len(batch)) {
			batch = append(batch, m.randomPoint(random.Float64))
			checks++
		}
		if len(batch) >= size {
			break
		}
	}
	return batch
}

// Accept implements [fit.Method].
func (m *method) Accept(points, values [][]float64) error {
	for i, point := range points {
		ix, isNode := m.grid.Locate(point)
		switch {
		case m.runs == 0 && isNode && len(ix) == 0:
			m.addNode(values[i])
		case m.runs > 0 && isNode && m.grid.Add(ix):
			m.addNode(values[i])
			m.margin.advance()
		case m.runs > 0 && !isNode:
			r := m.table.NewResidual(point, m.sketch(values[i]))
			if m.hunt.owns(m.grid, point) {
				m.hunt.try(m.grid, r, m.excess(r))
			} else {
				m.checks = append(m.checks, r)
			}
		default:
			return fmt.Errorf("method interpolate did not propose run %d", m.runs+1)
		}
		m.runs++
	}
	if m.runs > 0 {
		m.learn()
	}
	return nil
}

func (m *method) addNode(values []float64) {
	i := len(m.values)
	m.values = append(m.values, values)
	surplus := m.table.Append(m.sketch(values))
	for _, b := range m.blocks {
		b.record(surplus, m.grid.Norm(i), m.grid.Gain(i), m.Noise)
	}
}

// learn brings all that steers up to date with the runs.
func (m *method) learn() {
	for _, r := range m.checks {
		m.table.Update(r)
	}
	m.measureSpreads()
	m.predictor.learn(m.sizes())
	m.margin.refresh()
	m.steerHunt()
}

// Fit implements [fit.Method].
func (m *method) Fit() fit.Result {
	result := fit.Result{Coordinates: m.grid.Coordinates()}
	for _, b := range m.blocks {
		rows := make([][]float64, len(m.values))
		for i, values := range m.values {
			rows[i] = slices.Clone(b.values.of(values))
		}
		m.grid.Hierarchise(rows)
		for i := 1; i < len(rows); i++ {
			if b.sizes[i] == 0 {
				floats.Scale(0, rows[i])
			}
		}
		result.Blocks = append(result.Blocks, fit.Block{Polynomial: m.grid.Polynomial(rows)})
	}
	return result
}
