package tables

import (
	"slices"

	"github.com/opgen/opgen/runtime"
)

// wide is the number of values from which a point fills vectors by itself.
const wide = 32

// A schedule is steps in the order in which they run.
type schedule struct{ steps []*step }

// each visits the runs that a step reads.
func (s *step) each(visit func(r *run)) {
	for _, runs := range s.operands {
		for k := range runs {
			visit(&runs[k])
		}
	}
}

// isLocal reports whether a buffer is written point by point.
func (b *buffer) isLocal() bool { return !b.once && !b.callers && b.writer.layout == byPoint }

func (s *schedule) findReaders() {
	for _, t := range s.steps {
		t.each(func(r *run) { r.readers = nil })
	}
	for _, t := range s.steps {
		t.each(func(r *run) {
			if n := len(r.readers); n == 0 || r.readers[n-1] != t {
				r.readers = append(r.readers, t)
			}
		})
	}
}

// layOut puts first the steps that run once, and decides how the others take a
// block. Long vectors stay as the caller has them, from the arguments up to a
// step that is quicker in lanes, and from the last such step on.
func (s *schedule) layOut() {
	once := slices.DeleteFunc(slices.Clone(s.steps), func(t *step) bool { return !t.out.once })
	others := slices.DeleteFunc(s.steps, func(t *step) bool { return t.out.once })
	s.steps = append(once, others...)
	s.findReaders()

	final := map[*step]bool{} // whether only cheap steps lie between it and the result
	for _, t := range slices.Backward(others) {
		final[t] = t.layout == asOperands && !slices.ContainsFunc(t.out.readers, func(r *step) bool { return !final[r] })
	}
	for i, t := range others {
		if t.phase = i; t.layout != asOperands {
			continue
		}
		follows := t.out.size >= wide && final[t] && !t.out.callers
		t.each(func(r *run) {
			follows = follows || r.isLocal() || r.callers && t.size >= wide && t.access == sideBySide
		})
		if t.layout = inLanes; follows {
			t.layout = byPoint
		}
	}
	// A long vector would have to pass through lanes if its phase ended before its last reader.
	for i, end := 0, 0; i < len(others); i++ {
		t := others[i]
		if i < end {
			t.layout = byPoint
		}
		for _, r := range t.out.readers {
			if t.out.isLocal() && t.out.size >= wide && r.layout == byPoint {
				end = max(end, r.phase)
			}
		}
	}
	for _, t := range once {
		t.layout, t.phase = inLanes, -1
	}
	for i, phase := 0, 0; i < len(others); i++ {
		if i > 0 && others[i].layout != others[i-1].layout {
			phase++
		}
		others[i].phase = phase
	}
}

// insertMoves brings each operand to where its step can read it, and lets steps
// write straight to the result where they can.
func (s *schedule) insertMoves() {
	type key struct {
		run
		phase int
	}
	var steps []*step
	move := func(r run, layout layout, phase int) *buffer {
		t := newMove(&buffer{size: int(r.n), once: phase < 0}, []run{r})
		t.out.writer, t.layout, t.phase = t, layout, phase
		steps = append(steps, t)
		return t.out
	}
	exports, imports := map[*buffer]*buffer{}, map[key]*buffer{}
	for _, t := range s.steps {
		if t.writesInPlace() {
			continue
		}
		hulls := map[*buffer][2]int32{} // of what must be imported
		t.each(func(r *run) {
			if r.isLocal() && r.writer.phase != t.phase {
				r.buffer = exports[r.buffer]
			}
			if !t.canRead(r.buffer) {
				hull, ok := hulls[r.buffer]
				if !ok {
					hull[0] = r.first
				}
				hulls[r.buffer] = [2]int32{min(hull[0], r.first), max(hull[1], r.first+r.n)}
			}
		})
		t.each(func(r *run) {
			if hull, ok := hulls[r.buffer]; ok {
				k := key{run{r.buffer, hull[0], hull[1] - hull[0]}, t.phase}
				if imports[k] == nil {
					imports[k] = move(k.run, t.layout, t.phase)
				}
				r.buffer, r.first = imports[k], r.first-hull[0]
			}
			r.spread = r.spread || r.once && !t.out.once && t.layout == inLanes && !t.readsAnywhere()
		})
		steps = append(steps, t)
		if t.out.isLocal() && slices.ContainsFunc(t.out.readers, func(r *step) bool { return r.phase != t.phase }) {
			exports[t.out] = move(run{t.out, 0, int32(t.out.size)}, inLanes, t.phase)
		}
	}
	s.steps = steps
	s.findReaders()
}

// writesInPlace drops a move to the result, if the writer of its values can put them there.
func (s *step) writesInPlace() bool {
	if !s.out.callers || s.prototype != nil || len(s.operands[0]) != 1 {
		return false
	}
	r := s.operands[0][0]
	if !r.isLocal() || !r.writer.exact || int(r.n) != r.size || len(r.readers) != 1 || r.writer.phase != s.phase {
		return false
	}
	r.callers, r.Place = true, runtime.Place{Area: runtime.Result, At: int(s.targets[0])}
	return true
}

func (s *step) readsAnywhere() bool {
	return s.access == anywhere || s.transposes && s.layout == inLanes
}

func (s *step) canRead(b *buffer) bool {
	switch {
	case s.readsAnywhere():
		return true
	case s.out.once:
		return !b.callers || s.access == sideBySide
	case s.layout == inLanes:
		return !b.callers
	}
	return b.isLocal() || s.access == sideBySide && (b.once || b.callers)
}

// area returns the area in which a step finds a buffer.
func (s *step) area(b *buffer) int {
	if b.once && !b.callers && !s.out.once && (s.layout == byPoint || s.readsAnywhere() || !b.spread) {
		return runtime.Shared
	}
	return b.Area
}
