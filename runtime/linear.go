package runtime

// A Linear map applies its stages in order, in float64. There is at least one.
type Linear struct {
	Stages []Stage

	points int     // the chunk
	back   *Linear // the transpose
}

// A Stage applies a Rows × Cols matrix along the middle axis of a row-major
// Outer × Cols × Inner array. The matrix is Dense, in rows, or else Sparse.
type Stage struct {
	Outer, Rows, Cols, Inner int
	Dense                    []float64
	Sparse                   Matrix[float64]

	cpu        *kernels[float64]
	transposed packed[float64] // Dense, if Inner is 1
}

func (l *Linear) prepare() {
	k := chooseKernels[float64]()
	longest, weights := 1, 0
	for i := range l.Stages {
		s := &l.Stages[i]
		s.cpu = k
		longest = max(longest, s.Outer*max(s.Rows, s.Cols)*s.Inner)
		weights += len(s.Dense)
		switch {
		case s.Inner > 1:
		case s.Dense != nil:
			s.transposed.pack(k, s.Dense, s.Cols, s.Rows, 1, s.Cols)
		default:
			s.Sparse.prepare(k)
		}
	}
	// Points share a pass over the weights while their values fit in cache, or
	// are few beside the weights.
	l.points = min(max(max(1<<14, weights/4)/longest, 1), lanes)
}

func (l *Linear) chunk() int { return l.points }

func (l *Linear) apply(w *scratch, dst []float64, stride int, src []float64, count int) {
	for i := range l.Stages {
		s := &l.Stages[i]
		n := s.Outer * s.Rows * s.Inner
		if i == len(l.Stages)-1 && s.Dense != nil && (count == 1 || stride == n) {
			s.apply(dst, src, count)
			return
		}
		to := w.stages[i%2].take(count*n + PanelRows)
		s.apply(to, src, count)
		src = to[:count*n]
	}
	n := len(src) / count
	for i := range count {
		copy(dst[i*stride:][:n], src[i*n:])
	}
}

// apply maps count arrays. A sparse stage may write up to a panel past them.
func (s *Stage) apply(dst, src []float64, count int) {
	outer := count * s.Outer
	if s.Dense != nil && s.Inner == 1 {
		s.transposed.multiply(dst, s.Rows, nil, 1, src, s.Cols, 1, outer)
		return
	}
	for o := range outer {
		to, from := dst[o*s.Rows*s.Inner:], src[o*s.Cols*s.Inner:]
		switch {
		case s.Dense != nil:
			t := tiling[float64]{
				c: to, cRow: s.Inner, gain: 1, a: s.Dense, aRow: s.Cols, aColumn: 1, b: from, bRow: s.Inner, bStrip: s.cpu.width,
				rows: s.Rows, columns: s.Inner, depth: s.Cols,
			}
			t.run(s.cpu)
		case s.Inner == 1:
			s.Sparse.point(to, from, noFloor[float64]())
		default:
			s.combineLines(to, from)
		}
	}
}

// combineLines applies the sparse matrix to lines of Inner values.
func (s *Stage) combineLines(dst, src []float64) {
	m, values := &s.Sparse, s.Sparse.Values
	for i, n := range m.Counts {
		sum := dst[i*s.Inner:][:s.Inner]
		clear(sum)
		for k, column := range m.Columns[m.Starts[i]:][:n] {
			weight := values[k]
			for j, v := range src[int(column)*s.Inner:][:len(sum)] {
				sum[j] += weight * v
			}
		}
		values = values[n:]
	}
}

func (l *Linear) reverse() {
	l.back = &Linear{}
	for i := len(l.Stages) - 1; i >= 0; i-- {
		l.back.Stages = append(l.back.Stages, l.Stages[i].transpose())
	}
	l.back.prepare()
}

func (l *Linear) adjoint(w *scratch, dst, src []float64) { l.back.apply(w, dst, len(dst), src, 1) }

func (s *Stage) transpose() Stage {
	t := Stage{Outer: s.Outer, Rows: s.Cols, Cols: s.Rows, Inner: s.Inner}
	if s.Dense != nil {
		t.Dense = make([]float64, len(s.Dense))
		for i, v := range s.Dense {
			t.Dense[i%s.Cols*s.Rows+i/s.Cols] = v
		}
		return t
	}
	// The rows are put in order, the empty ones among them.
	some, targets := s.Sparse.transpose()
	m := &t.Sparse
	m.Counts, m.Starts, m.Bias = make([]int32, t.Rows), make([]int32, t.Rows), make([]float64, t.Rows)
	for i, target := range targets {
		m.Counts[target], m.Starts[target] = some.Counts[i], some.Starts[i]
	}
	m.Columns = some.Columns
	for i, n := range m.Counts {
		m.Values = append(m.Values, some.Values[m.Starts[i]:][:n]...)
	}
	return t
}
