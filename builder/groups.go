package builder

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/internal/words"
)

// A partition gives each row's id that of the first row in its class. If it is nil, each row is alone.
type partition map[string]string

// partitionBy puts the rows with equal keys in a class.
func partitionBy(rows []run, key func(run) []float64) partition {
	first, p := map[string]string{}, partition{}
	for _, r := range rows {
		if p[r.id] == "" {
			k := digest(key(r))
			first[k] = cmp.Or(first[k], r.id)
			p[r.id] = first[k]
		}
	}
	return p
}

func (p partition) of(r run) string { return cmp.Or(p[r.id], r.id) }

func (p partition) classes() (n int) {
	for id, first := range p {
		if id == first {
			n++
		}
	}
	return n
}

// join returns the finest partition that splits no class of p or q.
func (p partition) join(q partition) partition {
	joined := maps.Clone(p)
	root := func(id string) string {
		for joined[id] != id {
			joined[id] = joined[joined[id]]
			id = joined[id]
		}
		return id
	}
	for id, first := range q {
		a, b := root(id), root(first)
		joined[max(a, b)] = min(a, b) // the rows are in the order of their ids
	}
	for id := range joined {
		joined[id] = root(id)
	}
	return joined
}

// sharing says which rows of a table have the same input field, as in a sweep of a load for each
// geometry, are mirrored, turned or shifted copies, or are steps of one trajectory. A fit that has seen one of them
// knows the others far better than it does a fresh field, so no test may be made on them.
type sharing struct {
	groups  partition   // which lie on one side of a test
	crossed []partition // whose classes meet nearly all groups, as in a factorial design of two fields
}

// findSharing looks at rows whose x is still the inputs' values.
func (b *build) findSharing(rows []run) (s sharing) {
	const chance = 0.02 // the share of rows that may agree by accident, and is too small to flatter an error
	var found []partition
	shares := func(p partition) bool { return float64(len(p)-p.classes()) > chance*float64(len(p)) }
	first := 0
	for _, in := range b.spec.Inputs {
		if in.Field != nil {
			p := partitionBy(rows, func(r run) []float64 { return r.x[first:][:in.Size()] })
			if n := p.classes(); shares(p) && n > 1 {
				if b.note(fieldsShared{in.Name, n}); n >= minRows {
					found = append(found, p)
				}
			}
		}
		first += in.Size()
	}
	// If all rows are copies of a few, then so are the inputs to come.
	if p := partitionBy(rows, b.invariants); shares(p) && p.classes() >= minRows {
		found = append(found, p)
		b.note(rowsCopied{len(p) - p.classes()})
	}
	if p := b.trajectories(rows); shares(p) && p.classes() >= minRows {
		found = append(found, p)
		b.note(rowsInSequence{p.classes()})
	} else if p := b.clusters(rows); p != nil {
		found = append(found, p)
		b.note(rowsClustered{p.classes()})
	}
	for _, p := range found {
		if s.groups == nil {
			s.groups = p
		} else if joined := s.groups.join(p); joined.classes() >= minRows {
			s.groups = joined
		} else {
			s.crossed = append(s.crossed, p)
		}
	}
	return s
}

// invariants returns what mirrors, rotations, shifts and changes of sign leave of a row.
func (b *build) invariants(r run) (result []float64) {
	const digits = 5 // which nearly always survive float32
	x, out := r.x, r.out
	for _, in := range b.spec.Inputs {
		if in.Field != nil {
			result = append(result, decimal.Digits(variation(x[:in.Size()], in.Field.Components), digits))
		} else {
			result = append(result, x[:in.Size()]...)
		}
		x = x[in.Size():]
	}
	for _, u := range b.spec.Outputs {
		if u.Field != nil {
			result = append(result, decimal.Digits(variation(out[:u.Size()], u.Field.Components), digits))
		} else {
			for _, v := range out[:u.Size()] {
				result = append(result, decimal.Digits(v*v, digits))
			}
		}
		out = out[u.Size():]
	}
	return result
}

// variation returns the sum of the variances of a field's components.
func variation(values []float64, components int) (sum float64) {
	n := max(components, 1)
	for c := range n {
		var own []float64
		for i := c; i < len(values); i += n {
			own = append(own, values[i])
		}
		sum += stat.PopVariance(own, nil)
	}
	return sum
}

// split is splitRows for the groups. One row stands for a group that is held out, as the others test little that is new.
func (s sharing) split(rows []run, holdout *int) (fitted, held []run) {
	if s.groups == nil {
		return splitRows(rows, holdout)
	}
	sizes := map[string]int{}
	for _, r := range rows {
		sizes[s.groups.of(r)]++
	}
	// The fit cannot spare a group that is much of the table, such as the runs of a base case.
	firsts := slices.DeleteFunc(slices.Clone(rows), func(r run) bool { return s.groups.of(r) != r.id || sizes[r.id] > len(rows)/4 })
	if len(firsts) == 0 {
		return splitRows(rows, holdout)
	}
	if holdout != nil { // the same share
		holdout = new((*holdout*len(firsts) + len(rows) - 1) / len(rows))
	}
	_, held = splitRows(firsts, holdout)
	return s.apart(s.groups.without(rows, held), held)
}

// without returns the rows that share no class with any of the others.
func (p partition) without(rows, others []run) []run {
	taken := map[string]bool{}
	for _, r := range others {
		taken[p.of(r)] = true
	}
	return slices.DeleteFunc(slices.Clone(rows), func(r run) bool { return taken[p.of(r)] })
}

// apart takes rows from both sides of a test until they share no crossed class. Up to a fifth of the classes go to the test.
func (s sharing) apart(fitted, held []run) (_, _ []run) {
	for _, p := range s.crossed {
		most, taken := max(p.classes()/5, 1), map[string]bool{}
		held = slices.DeleteFunc(slices.Clone(held), func(r run) bool {
			if len(taken) < most {
				taken[p.of(r)] = true
			}
			return !taken[p.of(r)]
		})
		fitted = p.without(fitted, held)
	}
	return fitted, held
}

// points returns the runs' coordinates, but the same for all of a group, which keeps them in one fold.
func (s sharing) points(runs []run) (points [][]float64) {
	shared := map[string][]float64{}
	for _, r := range runs {
		group := s.groups.of(r)
		if shared[group] == nil {
			shared[group] = r.x
		}
		points = append(points, shared[group])
	}
	return points
}

// distinctFields drops repeats, each of which would pass for a fresh field that the others represent exactly.
func distinctFields(fields [][]float64) [][]float64 {
	seen := map[string]bool{}
	distinct := slices.DeleteFunc(slices.Clone(fields), func(a []float64) bool {
		key := digest(a)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
	if len(distinct) < minRows-1 {
		return fields
	}
	return distinct
}

type (
	rowsCopied    struct{ count int }
	rowsClustered struct{ count int }
	fieldsShared  struct {
		input string
		count int
	}
)

func (d rowsCopied) sentence() string {
	return fmt.Sprintf("The table has %s that seem to mirror or shift others. The error is measured where neither a row nor its copies were fitted.", words.Count(d.count, "row"))
}

func (d rowsClustered) sentence() string {
	return fmt.Sprintf("The table's input fields form %s, as snapshots or noisy copies do. The error is measured on groups that were not fitted.", words.Count(d.count, "tight group"))
}

func (d fieldsShared) sentence() string {
	if d.count < minRows {
		return fmt.Sprintf("The table has only %d different fields for %q, and the error says nothing of others. If no others will come, make it a choice.", d.count, d.input)
	}
	return fmt.Sprintf("The table has only %d different fields for %q. The error is measured on fields that were not fitted.", d.count, d.input)
}
