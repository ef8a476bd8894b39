package table

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// The head of a text decides its layout and its decimal mark.
const (
	headRecords = 1000
	headBytes   = 4 << 20
)

// A textReader reads delimited text.
type textReader struct {
	*scanner
	layout
	marks
	names []string
	head  []record // read ahead, and not yet given out
	least int      // cells in a row, if it omits remarks at its end
	cells []string

	above, section group // the rows so far, and those between the last summaries
	closed         bool  // a summary has ended the section
}

func newTextReader(file string, from io.Reader, columns []Column) (Reader, error) {
	r := &textReader{scanner: newScanner(file, from), names: Names(columns)}
	for size := 0; len(r.head) < headRecords && (size < headBytes || len(r.head) < 16); {
		next, err := r.scanner.next()
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		r.head, size = append(r.head, next), size+len(next.text)
	}
	var err error
	if r.layout, err = findLayout(file, r.head, columns); err != nil {
		return nil, err
	}
	r.head = slices.DeleteFunc(r.head[r.start:], r.ignores)
	if len(r.head) > 0 {
		if units, err := r.holdsUnits(r.head[0], columns); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, r.head[0].line, err)
		} else if units {
			r.head = r.head[1:]
		}
	}
	r.least = slices.Max(r.positions) + 1
	if r.separator == ' ' {
		r.least = r.width // a missing cell would shift the others
	}
	for _, record := range r.head {
		r.cells = split(r.cells[:0], record.text, r.separator)
		for _, at := range r.positions {
			if at < len(r.cells) {
				r.observe(r.cells[at])
			}
		}
		for at := r.least; at < min(len(r.cells), r.width); at++ {
			if numeric(r.cells[at]) {
				r.least = at + 1
			}
		}
	}
	return r, nil
}

// ignores reports whether a record among the data is a comment, rather than a
// row whose first cell is a label such as #12.
func (r *textReader) ignores(record record) bool {
	if !record.comment() {
		return false
	}
	cells := split(nil, record.text, r.separator)
	return len(cells) < r.width || slices.Contains(r.positions, 0) || strings.Trim(cells[0], "#%") == "" ||
		slices.ContainsFunc(r.positions, func(at int) bool { return !numeric(cells[at]) })
}

// holdsUnits reports whether a record is a row of units, and fails if one is
// not its column's. A row of n/a is none: it has no number either, but its
// cells are all alike, without brackets, and no column's unit.
func (r *textReader) holdsUnits(record record, columns []Column) (units bool, err error) {
	cells, positions, first := split(nil, record.text, r.separator), r.positions, ""
	for _, c := range columns {
		if positions[0] >= len(cells) {
			return false, nil
		}
		cell := cells[positions[0]]
		unit := strings.Trim(cell, "[]()")
		if positions = positions[max(c.Count, 1):]; unit == "" || unit == "-" {
			continue
		}
		if own := sameUnit(unit, c.Unit); numeric(unit) && !own {
			return false, nil
		} else if !numeric(cell) {
			first = cmp.Or(first, cell)
			units = units || own || unit != cell || cell != first
		}
		err = cmp.Or(err, c.checkUnit(unit))
	}
	if !units {
		return false, nil
	}
	return true, err
}

func (r *textReader) Width() int { return len(r.positions) }

func (r *textReader) Next(row []float64) (int, error) {
	if len(r.head) > 0 {
		record := r.head[0]
		r.head = r.head[1:]
		return record.line, r.fill(row, record)
	}
	for {
		record, err := r.scanner.next()
		if err != nil {
			return 0, err
		}
		if !r.ignores(record) {
			return record.line, r.fill(row, record)
		}
	}
}

// parseCells fills row with the wanted numbers, and NaN where there is none.
func (r *textReader) parseCells(row []float64, cells []string) {
	for i, at := range r.positions {
		if row[i] = math.NaN(); at < len(cells) {
			if v, ok := parse(cells[at]); ok {
				row[i] = v
			}
		}
	}
}

func (r *textReader) fill(row []float64, record record) error {
	skip := func(format string, args ...any) error {
		return &RowError{r.file, record.line, fmt.Sprintf(format, args...)}
	}
	r.cells = split(r.cells[:0], record.text, r.separator)
	if n := len(filled(r.cells)); n > r.width {
		fix := "quote a cell that holds the separator"
		if r.separator == ',' {
			fix += ", and write numbers without commas"
		}
		return fmt.Errorf("%s:%d: the row has %d cells, but the table has %d columns; %s", r.file, record.line, n, r.width, fix)
	}
	if len(r.cells) < r.least {
		return skip("the row has only %d of %d cells", len(r.cells), r.width)
	}
	if r.parseCells(row, r.cells); r.summarises(row) {
		return skip("the row %q sums up other rows; if it is a run, give it another label", r.cells[0])
	}
	for i, at := range r.positions {
		switch cell, v := r.cells[at], row[i]; {
		case cell == "":
			return skip("%s is blank", cellName(r.names, i))
		case !finite(v):
			return skip("%s holds %.40q, which is not a finite number", cellName(r.names, i), cell)
		case r.ambiguous(cell):
			return fmt.Errorf("%s:%d: %q in %s may mean %v or %s; save the table with decimal points and no thousands separators",
				r.file, record.line, cell, cellName(r.names, i), v, cell[:len(cell)-4]+cell[len(cell)-3:])
		}
	}
	return nil
}
