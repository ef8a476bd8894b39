package tables

import (
	"math"
	"math/bits"
	"slices"

	"github.com/opgen/opgen/runtime"
)

// An arena hands out the lowest free slots, which are the likeliest to be in cache.
type arena struct {
	free [][2]int // ascending ranges that do not touch
	size int
}

// room returns a buffer's size in whole cache lines, which are also whole panels and groups.
func (b *buffer) room() int { return (b.size + 7) / 8 * 8 }

func (a *arena) take(b *buffer) {
	if a.free == nil {
		a.free = [][2]int{{0, math.MaxInt}}
	}
	if b.size == 0 {
		return
	}
	i := slices.IndexFunc(a.free, func(r [2]int) bool { return r[1]-r[0] >= b.room() })
	b.At, a.size = a.free[i][0], max(a.size, a.free[i][0]+b.room())
	if a.free[i][0] += b.room(); a.free[i][0] == a.free[i][1] {
		a.free = slices.Delete(a.free, i, i+1)
	}
}

func (a *arena) release(b *buffer) {
	if b.size == 0 {
		return
	}
	i := slices.IndexFunc(a.free, func(r [2]int) bool { return r[0] > b.At })
	a.free = slices.Insert(a.free, i, [2]int{b.At, b.At + b.room()})
	for _, k := range []int{i + 1, i} {
		if k > 0 && a.free[k-1][1] == a.free[k][0] {
			a.free[k-1][1] = a.free[k][1]
			a.free = slices.Delete(a.free, k, k+1)
		}
	}
}

// allocate gives each buffer a place for as long as it is read, and builds the steps.
func (s *schedule) allocate() *runtime.Program {
	var block, shared, locals arena
	arenaOf := func(b *buffer) *arena {
		switch {
		case b.isLocal():
			return &locals
		case b.once && !b.spread:
			return &shared
		}
		return &block
	}
	var all []*buffer
	taken := map[*buffer]bool{}
	take := func(b *buffer) {
		if !b.callers && !taken[b] {
			arenaOf(b).take(b)
			all, taken[b] = append(all, b), true
		}
	}
	for _, t := range s.steps {
		t.each(func(r *run) {
			if r.constant != nil {
				take(r.buffer)
			}
		})
	}
	var dead []*buffer
	for i, t := range s.steps {
		take(t.out)
		if t.bilinear {
			rows := s.steps[i-1]
			t.bilinear = t.layout == inLanes && !t.out.once && rows.phase == t.phase && rows.prototype != nil && len(rows.out.readers) == 1 &&
				(i < 2 || !rows.isNextLayer(s.steps[i-2]))
		}
		t.each(func(r *run) {
			// What is computed once serves every point.
			if taken[r.buffer] && r.constant == nil && r.once == t.out.once && r.readers[len(r.readers)-1] == t {
				dead, taken[r.buffer] = append(dead, r.buffer), false
			}
		})
		if i+1 == len(s.steps) || !s.steps[i+1].bilinear {
			for _, b := range dead {
				arenaOf(b).release(b)
			}
			dead = nil
		}
	}

	p := &runtime.Program{Slots: block.size + shared.size, BlockSlots: block.size, Locals: locals.size}
	for _, b := range all {
		switch arenaOf(b) {
		case &locals:
			b.Area = runtime.Locals
		case &shared:
			b.At += block.size
		}
		if b.constant != nil {
			p.Constants = append(p.Constants, runtime.Constant{At: b.At, Size: b.size, Numbers: b.constant})
		}
		if b.spread {
			p.Spread = append(p.Spread, int32(b.At), int32(b.At), int32(b.size))
		}
	}
	for first, end := 0, 0; first < len(s.steps); first = end {
		for end < len(s.steps) && s.steps[end].phase == s.steps[first].phase {
			end++
		}
		if steps := s.steps[first:end]; steps[0].out.once {
			p.Once = build(steps)
		} else {
			p.Phases = append(p.Phases, runtime.Phase{Points: points(steps), Steps: build(steps)})
		}
	}
	return p
}

// points returns how many points a phase takes at a time, or 0 for lanes. They
// share a pass over the weights while their values fit in cache, or are few
// beside the weights.
func points(steps []*step) int {
	const cached, block = 1 << 14, 32
	if steps[0].layout == inLanes {
		return 0
	}
	longest, weights := 1, 0
	for _, t := range steps {
		if weights += t.weights; t.out.isLocal() {
			longest = max(longest, t.out.size)
		}
	}
	return 1 << (bits.Len(uint(min(max(max(cached, weights/4)/longest, 1), block))) - 1)
}

func build(steps []*step) (built []runtime.Step) {
	for i, t := range steps {
		var operands []placed
		for _, runs := range t.operands {
			operands = append(operands, placed{runs, t.area})
		}
		if t.prototype == nil {
			for _, move := range operands[0].moves(t.out.Place, t.targets) {
				built = append(built, move)
			}
			continue
		}
		t.build(t.out.Place, operands)
		switch last := len(built) - 1; {
		case t.bilinear:
			built[last] = &runtime.Bilinear{Rows: *built[last].(*runtime.Sparse), Sums: *t.prototype.(*runtime.Sums)}
		case i > 0 && t.isNextLayer(steps[i-1]):
			if first, ok := built[last].(*runtime.Sparse); ok {
				built[last] = &runtime.NarrowLayers{Layers: []*runtime.Sparse{first}}
			}
			chain := built[last].(*runtime.NarrowLayers)
			chain.Layers = append(chain.Layers, t.prototype.(*runtime.Sparse))
		default:
			built = append(built, t.prototype)
		}
	}
	return built
}

// isNextLayer reports whether a step and the one before can be [runtime.NarrowLayers].
func (s *step) isNextLayer(before *step) bool {
	return s.narrow && before.narrow && before.prototype.(*runtime.Sparse).ReLU && len(before.out.readers) == 1 &&
		slices.Equal(s.operands[0], []run{{before.out, 0, int32(before.out.size)}})
}
