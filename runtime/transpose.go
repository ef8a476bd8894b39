package runtime

// transpose returns the transpose of m, without biases and empty rows, and the
// column of m that each of its rows stands for.
func (m *Matrix[F]) transpose() (t Matrix[F], targets []int32) {
	places := make([]int32, m.span()) // from 1
	for i, n := range m.Counts {
		for _, c := range m.Columns[m.Starts[i]:][:n] {
			if places[c] == 0 {
				targets, t.Counts = append(targets, c), append(t.Counts, 0)
				places[c] = int32(len(targets))
			}
			t.Counts[places[c]-1]++
		}
	}
	var start int32
	for _, n := range t.Counts {
		t.Starts, start = append(t.Starts, start), start+n
	}
	t.Bias, t.Values, t.Columns = make([]F, len(targets)), make([]F, start), make([]int32, start)
	next, values := append([]int32(nil), t.Starts...), m.Values
	for i, n := range m.Counts {
		for k, c := range m.Columns[m.Starts[i]:][:n] {
			at := &next[places[c]-1]
			t.Columns[*at], t.Values[*at] = int32(i), values[k]
			*at++
		}
		values = values[n:]
	}
	return t, targets
}

// A backMatrix takes derivatives by a matrix's rows to those by its columns.
type backMatrix[F Float] struct {
	sums    Matrix[F]
	targets []int32
}

func (b *backMatrix[F]) prepare(k *kernels[F], m *Matrix[F]) {
	b.sums, b.targets = m.transpose()
	b.sums.prepare(k)
}

// apply returns the derivative by each of the targets.
func (b *backMatrix[F]) apply(w *workspace[F], byRow []F) []F {
	sums := w.sums.take(roundUp(len(b.targets), PanelRows))
	b.sums.point(sums, byRow, noFloor[F]())
	return sums[:len(b.targets)]
}

// addTo adds the derivatives by the columns to dv.
func (b *backMatrix[F]) addTo(w *workspace[F], dv, byRow []F) {
	for i, d := range b.apply(w, byRow) {
		dv[b.targets[i]] += d
	}
}
