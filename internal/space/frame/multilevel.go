package frame

import (
	"math"
	"slices"

	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/internal/space/fem"
	"github.com/opgen/opgen/surrogate"
)

// A multilevel frame is a list of hat functions, by level.
type multilevel struct {
	space *Space
	hats  []levelHat
	gram  *fem.Matrix // of the finest level
}

type levelHat struct {
	level, vertex int
	height        float64 // which gives it norm 1
}

// Multilevel returns the frame of Bramble, Pasciak and Xu for a space on a
// mesh: the inner hat functions of all levels. It spans the functions that
// vanish on the boundary, is redundant, and in order 1 has bounds that do not
// depend on the number of levels. The frequency of level l is 2^l.
func Multilevel(s *Space) Frame {
	m := &multilevel{space: s}
	for l := range s.mesh.Levels {
		m.gram = s.gram(&s.mesh.Levels[l])
		// Scattered hats add up to spikes, so a part of a level should be a region.
		done := slices.Clone(s.mesh.Boundary)
		for _, t := range s.mesh.Levels[l].Triangles {
			for _, v := range t {
				if !done[v] {
					m.hats, done[v] = append(m.hats, levelHat{l, int(v), 1 / math.Sqrt(*m.gram.Diagonal(int(v)))}), true
				}
			}
		}
	}
	return m
}

func (m *multilevel) Size() int { return len(m.hats) }

func (m *multilevel) Weights(decay float64) []float64 {
	return tabulate(m.Size(), func(j int) float64 { return math.Exp2(-decay * float64(m.hats[j].level)) })
}

// Synthesis has a stage for each level. It takes the sum so far, on the level
// below, followed by the coefficients that are still to be added.
func (m *multilevel) Synthesis(n int) (l surrogate.Linear) {
	grid, waiting, below := m.space.mesh, m.hats[:n], 0
	for level := range grid.Levels {
		vertices := grid.Levels[level].Vertices
		stage := surrogate.Matrix{Cols: below + len(waiting), Rows: make([]surrogate.Row, vertices)}
		for v := range vertices {
			switch {
			case grid.Boundary[v] || level == 0:
			case v < below:
				put(&stage.Rows[v], v, 1)
			default:
				put(&stage.Rows[v], int(grid.Parents[v][0]), 0.5)
				put(&stage.Rows[v], int(grid.Parents[v][1]), 0.5)
			}
		}
		for j, h := range slices.Clone(waiting) {
			if h.level == level {
				put(&stage.Rows[h.vertex], below+j, h.height)
				waiting = waiting[1:]
			} else {
				stage.Rows = append(stage.Rows, surrogate.Row{})
				put(&stage.Rows[len(stage.Rows)-1], below+j, 1)
			}
		}
		l, below = append(l, plain(stage)), vertices
	}
	return l
}

// Analyse returns Fᵀ·z, where F is the synthesis and F·Fᵀ·z = u on the inner
// vertices. F·Fᵀ preconditions the Gram matrix, which therefore preconditions it.
func (m *multilevel) Analyse(u []float64) []float64 {
	grid := m.space.mesh
	levels := make([][]float64, len(grid.Levels))
	for l := range levels {
		levels[l] = make([]float64, grid.Levels[l].Vertices)
	}
	c, top := make([]float64, m.Size()), len(levels)-1
	analyse := func(z []float64) {
		copy(levels[top], z)
		for l := top; l > 0; l-- {
			grid.Restrict(levels[l-1], levels[l])
		}
		for j, h := range m.hats {
			c[j] = h.height * levels[h.level][h.vertex]
		}
	}
	frameOperator := func(out, z []float64) {
		analyse(z)
		for _, values := range levels {
			clear(values)
		}
		for j, h := range m.hats {
			levels[h.level][h.vertex] = h.height * c[j]
		}
		for l := range top {
			grid.Prolong(levels[l+1], levels[l])
		}
		copy(out, levels[top])
	}
	inner := func(out []float64, value func(v int) float64) {
		for v, boundary := range grid.Boundary {
			if out[v] = 0; !boundary {
				out[v] = value(v)
			}
		}
	}
	z, target := make([]float64, len(u)), make([]float64, len(u))
	inner(target, func(v int) float64 { return u[v] })
	err := linalg.Solve(z, target, frameOperator, func(out, in []float64) {
		inner(out, func(v int) float64 { return m.gram.Dot(v, in) })
	})
	if err != nil { // u is not finite, and its coefficients say so
		return slices.Repeat([]float64{math.NaN()}, m.Size())
	}
	analyse(z)
	return c
}

func (m *multilevel) Bounds() (lower, upper float64) { return bounds(m.space, m) }

// Independent returns the hierarchical basis, which has each vertex's first
// hat only. A later hat there is that one, less half of each first hat that
// has come up beside it since.
func (m *multilevel) Independent(amplitudes []float64, p float64) (Basis, []float64) {
	grid := m.space.mesh
	basis := hierarchical{&multilevel{space: m.space, gram: m.gram}}
	var wider []float64
	peaks := make([]float64, len(grid.X)) // of a vertex's hats on this and finer levels
	for end := m.Size(); end > 0; {
		level := m.hats[end-1].level
		start := slices.IndexFunc(m.hats, func(h levelHat) bool { return h.level == level })
		for j, h := range m.hats[start:end] {
			peaks[h.vertex] = combine(peaks[h.vertex], amplitudes[start+j]*h.height, p)
		}
		for _, h := range slices.Backward(m.hats[start:end]) {
			peak := peaks[h.vertex]
			if level > 0 {
				if h.vertex < grid.Levels[level-1].Vertices {
					continue
				}
				for _, parent := range grid.Parents[h.vertex] {
					peak = combine(peak, peaks[parent]/2, p)
				}
			}
			basis.hats, wider = append(basis.hats, h), append(wider, peak/h.height)
		}
		end = start
	}
	slices.Reverse(basis.hats)
	slices.Reverse(wider)
	return basis, wider
}

type hierarchical struct{ *multilevel }

// Dual takes a function's surplus at each vertex over the mean of its parents.
func (b hierarchical) Dual(n int) surrogate.Linear {
	grid := b.space.mesh
	m := surrogate.Matrix{Cols: len(grid.X), Rows: make([]surrogate.Row, n)}
	for j, h := range b.hats[:n] {
		for _, parent := range grid.Parents[h.vertex] {
			if !grid.Boundary[parent] && h.level > 0 {
				put(&m.Rows[j], int(parent), -0.5/h.height)
			}
		}
		put(&m.Rows[j], h.vertex, 1/h.height)
	}
	return surrogate.Linear{plain(m)}
}

func (b hierarchical) Independent(amplitudes []float64, _ float64) (Basis, []float64) {
	return b, amplitudes
}
