package c

import (
	"fmt"
	"slices"
	"strings"

	"github.com/opgen/opgen/internal/program"
)

// A matrix names the tables of one, which serve it and its transpose.
type matrix struct {
	weights       string
	rows, columns string // of a sparse one

	// In a dense one, entry (i, j) lies at i·down + j·across.
	down, across int
}

func (s *source) matrix(m *program.Matrix) *matrix {
	if s.matrices[m] == nil {
		// A dense product is so much quicker that it may multiply as many zeros as weights.
		if int64(len(m.Rows))*int64(m.Cols) <= 2*int64(m.Entries()) {
			s.matrices[m] = s.dense(m)
		} else {
			s.matrices[m] = s.sparse(m)
		}
	}
	return s.matrices[m]
}

// dense stores a matrix along its longer side.
func (s *source) dense(m *program.Matrix) *matrix {
	stored, weights := &matrix{down: m.Cols, across: 1}, make([]float64, len(m.Rows)*m.Cols)
	if len(m.Rows) >= m.Cols {
		stored.down, stored.across = 1, len(m.Rows)
	}
	for i, row := range m.Rows {
		for k, weight := range row.Values {
			weights[i*stored.down+row.Column(k)*stored.across] += weight
		}
	}
	stored.weights = s.numbers("weights", weights)
	return stored
}

// sparse stores a matrix by rows, without their columns if each row's are neighbours.
func (s *source) sparse(m *program.Matrix) *matrix {
	scattered := slices.ContainsFunc(m.Rows, func(r program.Row) bool { return !isSpan(r.Columns) })
	var rows []string
	var weights []float64
	var columns []int32
	for _, row := range m.Rows {
		first := len(weights)
		if !scattered && len(row.Values) > 0 {
			first = row.Column(0)
		} else if !scattered {
			first = 0
		}
		rows, weights = append(rows, fmt.Sprintf("{%d, %d, %d}", len(weights), first, len(row.Values))), append(weights, row.Values...)
		for k := range row.Values {
			columns = append(columns, int32(row.Column(k)))
		}
	}
	s.Uses["row"] = true
	stored := &matrix{weights: s.numbers("weights", weights), rows: table(s, "rows", "struct row", rows, strings.Clone), columns: "NULL"}
	if scattered {
		stored.columns = s.indices("columns", columns)
	}
	return stored
}

// product returns the statement of a Product. The lanes extend its inner axis.
func (s *source) product(op *program.Op, to, from string, points int) string {
	m, stored := op.Matrix, s.matrix(op.Matrix)
	rows, cols, down, across, inner := len(m.Rows), m.Cols, stored.down, stored.across, m.Inner*points
	if op.Transposed {
		rows, cols, down, across = cols, rows, across, down
	}
	if stored.rows == "" && inner == 1 { // the outer axis gives the rows of one product
		if down == 1 && (across == rows || cols == 1) && rows > 1 {
			return s.call("dense", to, from, cols, 1, stored.weights, m.Outer, rows, cols) + ";\n"
		}
		return s.call("dots", to, from, stored.weights, m.Outer, rows, cols) + ";\n"
	}
	if m.Outer > 1 {
		to, from = fmt.Sprint(to, " + i * ", rows*inner), fmt.Sprint(from, " + i * ", cols*inner)
	}
	var call string
	switch {
	case stored.rows == "":
		call = s.call("dense", to, stored.weights, down, across, from, rows, inner, cols)
	case op.Transposed:
		call = s.call("sparse_transposed", to, stored.rows, stored.weights, stored.columns, from, cols, inner, rows)
	default:
		call = s.call("sparse", to, stored.rows, stored.weights, stored.columns, from, rows, inner)
	}
	if m.Outer > 1 {
		return loop("i", m.Outer, call+";\n")
	}
	return call + ";\n"
}

// gatherSharedColumns finds the matrices whose rows mostly share the memory of their
// columns, as a jagged polynomial's do. It gathers those columns once, so that each
// row's are neighbours.
func gatherSharedColumns(p *program.Program) *program.Program {
	return program.Rewrite(p, func(b *program.Builder, _ program.Value, op program.Op) program.Value {
		m := op.Matrix
		if op.Kind != program.Product || op.Transposed || m.Outer*m.Inner > 1 {
			return b.Append(op)
		}
		longest, total := map[*int32][]int32{}, 0
		for _, row := range m.Rows {
			if len(row.Values) == 0 {
				continue
			} else if row.Columns == nil {
				return b.Append(op)
			}
			if more := len(row.Columns) - len(longest[&row.Columns[0]]); more > 0 {
				longest[&row.Columns[0]], total = row.Columns, total+more
			}
		}
		if 2*total > m.Entries() {
			return b.Append(op)
		}
		gathered, spans := &program.Matrix{Outer: 1, Cols: total, Inner: 1, Rows: slices.Clone(m.Rows)}, map[*int32][]int32{}
		var columns []int32
		for i, row := range m.Rows {
			if len(row.Values) == 0 {
				continue
			}
			key := &row.Columns[0]
			if spans[key] == nil {
				spans[key], columns = program.Span(len(columns), len(longest[key])), append(columns, longest[key]...)
			}
			gathered.Rows[i].Columns = spans[key][:len(row.Values)]
		}
		return b.Product(gathered, false, b.Gather(op.Args[0], columns))
	})
}
