package runner

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/opgen/opgen/builder/model"
	"github.com/opgen/opgen/builder/store"
	"github.com/opgen/opgen/builder/table"
)

// ImportOptions say how to take the rows of a file.
type ImportOptions struct {
	Extra   bool // rows at other points are extra runs, even while some are pending or in an export
	Replace bool // a row overrides a stored run that it contradicts
	Failed  bool // the rows are points at which the model failed
}

// An Import counts what became of a file's rows.
type Import struct {
	Answered int `json:"answered"` // pending points
	Extra    int `json:"extra"`    // runs at other points
	Restored int `json:"restored"` // from an export
	Replaced int `json:"replaced"`
	Known    int `json:"known"`   // already in the store
	Pending  int `json:"pending"` // points that are still awaited

	Skipped []*table.RowError `json:"-"`
}

// Import stores the runs in a table: all of them, or none if one is refused.
func (r *Runner) Import(path string, o ImportOptions) (*Import, error) {
	wanted, n, width := columns(r.spec), r.spec.NumInputs(), r.spec.NumInputs()+r.spec.NumOutputs()
	if o.Failed {
		wanted, width = wanted[:len(r.spec.Inputs)], n
	} else if isExport(path) && !o.Extra {
		wanted = append(wanted, table.Column{Name: extraColumn})
	}
	rows, err := table.Read(path, wanted)
	if err != nil {
		return nil, err
	}
	pending, err := unanswered(r.spec, r.log)
	if err != nil {
		return nil, err
	}
	known, err := newMatcher(r.log, pending)
	if err != nil {
		return nil, err
	}
	var (
		counts = &Import{Skipped: rows.Skipped}
		runs   []*store.Run
		seen   = map[store.ID]int{}
	)
	for i, row := range rows.Rows {
		refuse := func(format string, args ...any) error {
			return fmt.Errorf("%s:%d: %s. Nothing was imported", path, rows.Lines[i], fmt.Sprintf(format, args...))
		}
		old, err := known.find(row[:n])
		if err != nil {
			return nil, refuse("%v", err)
		}
		run := &store.Run{Entry: store.Entry{ID: store.PointID(row[:n]), Imported: true}, In: row[:n], Out: row[n:width]}
		exported := len(row) > width
		if exported {
			run.Imported = row[width] != 0
		}
		if old != nil {
			run.ID, run.In, run.Imported = old.ID, old.In, old.Imported
		}
		if o.Failed {
			text, _ := json.Marshal(model.Failure{Cause: "imported as failed"})
			run.Failure = string(text)
		}
		first, repeated := seen[run.ID]
		switch {
		case repeated && !alike(run.Out, rows.Rows[first][n:width]):
			return nil, refuse("line %d has the same inputs and other outputs; remove one", rows.Lines[first])
		case repeated, old != nil && len(old.Out) > 0 && alike(run.Out, old.Out) && !o.Replace:
			counts.Known++
			continue
		case old == nil && (o.Failed || len(pending) > 0 && !o.Extra && !exported):
			return nil, refuse("the inputs match no pending point. Keep at least 6 of their digits, or pass --extra to import runs at other points")
		case old == nil && run.Imported:
			counts.Extra++
		case old == nil:
			counts.Restored++
		case len(old.Out) == 0:
			counts.Answered++
		case !o.Replace:
			return nil, refuse("the store has other outputs at this point; pass --replace if the file is right")
		default:
			counts.Replaced++
		}
		seen[run.ID], runs = i, append(runs, run)
	}
	for _, run := range runs {
		if err := r.log.Put(run); err != nil {
			return nil, err
		}
	}
	pending, err = unanswered(r.spec, r.log)
	counts.Pending = len(pending)
	return counts, err
}

func isExport(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	header, _ := bufio.NewReader(io.LimitReader(file, table.MaxLine)).ReadString('\n')
	return strings.Contains(header, extraColumn)
}

// rounding is what becomes of a number in six digits, the fewest that a
// spreadsheet or printf keeps unasked.
const rounding = 5.1e-6

// distance is the largest relative difference between two vectors.
func distance(a, b []float64) (d float64) {
	for i := range a {
		if a[i] != b[i] {
			d = max(d, math.Abs(a[i]-b[i])/max(math.Abs(a[i]), math.Abs(b[i])))
		}
	}
	return d
}

func alike(a, b []float64) bool { return len(a) == len(b) && distance(a, b) <= rounding }

// A matcher finds the pending point or stored run of which a row's inputs are a
// rounded copy. It sorts them by a signature that rounding hardly moves.
type matcher struct {
	log     *store.Log
	pending map[store.ID]*store.Run
	sorted  []signed
}

type signed struct {
	signature float64
	id        store.ID
}

func bySignature(a, b signed) int { return cmp.Compare(a.signature, b.signature) }

// signature sums the logarithms of the values, with weights between 1 and 2.
func signature(point []float64) (sum float64) {
	for i, v := range point {
		if v != 0 {
			sum += (1.5 + math.Sin(float64(i*i))/2) * math.Copysign(1000+math.Log(math.Abs(v)), v)
		}
	}
	return sum
}

func newMatcher(log *store.Log, pending [][]float64) (*matcher, error) {
	m := &matcher{log: log, pending: map[store.ID]*store.Run{}}
	for _, point := range pending {
		id := store.PointID(point)
		m.pending[id] = &store.Run{Entry: store.Entry{ID: id}, In: point}
		m.sorted = append(m.sorted, signed{signature(point), id})
	}
	err := each(log, false, func(run *store.Run) { m.sorted = append(m.sorted, signed{signature(run.In), run.ID}) })
	slices.SortFunc(m.sorted, bySignature)
	return m, err
}

func (m *matcher) get(id store.ID) (*store.Run, error) {
	if run := m.pending[id]; run != nil {
		return run, nil
	}
	return m.log.Get(id)
}

// find returns the match, which has no outputs if it is pending, or nil.
func (m *matcher) find(point []float64) (*store.Run, error) {
	best, err := m.get(store.PointID(point))
	if best != nil || err != nil {
		return best, err
	}
	own, window := signature(point), 2.1*rounding*float64(len(point))
	start, _ := slices.BinarySearchFunc(m.sorted, signed{signature: own - window}, bySignature)
	least, next := math.Inf(1), math.Inf(1)
	for _, candidate := range m.sorted[start:] {
		if candidate.signature > own+window {
			break
		}
		run, err := m.get(candidate.id)
		if err != nil {
			return nil, err
		}
		if run == nil || !alike(point, run.In) {
			continue
		}
		if d := distance(point, run.In); d < least {
			best, least, next = run, d, least
		} else {
			next = min(next, d)
		}
	}
	if next < 100*least {
		return nil, fmt.Errorf("the inputs are rounded so far that they match two points; keep more of their digits")
	}
	return best, nil
}
