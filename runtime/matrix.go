package runtime

// A Matrix is stored in rows. Row i is the next Counts[i] Values, which lie in
// the columns listed from Columns[Starts[i]] on, so that the rows of a jagged
// matrix share one list. If Starts is nil, they lie in the leading columns.
type Matrix[F Float] struct {
	Cols                    int
	Counts, Starts, Columns []int32
	Values                  []F
}

// listed returns m with a list of its columns.
func (m Matrix[F]) listed() Matrix[F] {
	if m.Starts == nil {
		m.Starts, m.Columns = make([]int32, len(m.Counts)), make([]int32, m.Cols)
		for j := range m.Columns {
			m.Columns[j] = int32(j)
		}
	}
	return m
}

// each visits the entries in order.
func (m Matrix[F]) each(visit func(row, column int, value F)) {
	m = m.listed()
	values := m.Values
	for i, n := range m.Counts {
		for k, column := range m.Columns[m.Starts[i]:][:n] {
			visit(i, int(column), values[k])
		}
		values = values[n:]
	}
}

// oriented returns m or its transpose, with a list of its columns. Unless order
// is nil, the transpose has only those rows, which include all that hold entries.
func (m Matrix[F]) oriented(transposed bool, order []int32) Matrix[F] {
	if !transposed {
		return m.listed()
	}
	if order == nil {
		order = Matrix[F]{Cols: m.Cols}.listed().Columns
	}
	t := Matrix[F]{Cols: len(m.Counts), Columns: make([]int32, len(m.Values)), Values: make([]F, len(m.Values))}
	next, start := make([]int32, m.Cols), int32(0)
	m.each(func(_, column int, _ F) { next[column]++ })
	for _, column := range order {
		t.Counts, t.Starts = append(t.Counts, next[column]), append(t.Starts, start)
		next[column], start = start, start+next[column]
	}
	m.each(func(row, column int, value F) {
		t.Columns[next[column]], t.Values[next[column]] = int32(row), value
		next[column]++
	})
	return t
}

// full returns all entries of m or of its transpose, in rows.
func (m Matrix[F]) full(transposed bool) (values []F, rows, cols int) {
	rows, cols = len(m.Counts), m.Cols
	byRow, byColumn := cols, 1
	if transposed {
		rows, cols, byRow, byColumn = cols, rows, 1, rows
	}
	values = make([]F, rows*cols)
	m.each(func(row, column int, value F) { values[row*byRow+column*byColumn] += value })
	return values, rows, cols
}

// repeated returns n values, from one for each, one for all, or none for zeros.
func repeated(values []float64, n int) []float64 {
	all := aligned[float64](n)
	for i := range n * min(len(values), 1) {
		all[i] = values[i%len(values)]
	}
	return all
}
