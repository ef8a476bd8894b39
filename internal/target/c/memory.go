package c

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/opgen/opgen/internal/program"
)

// A memory lays out a function's arrays in its work, so that those share room
// which are not in use at the same time.
type memory struct {
	arrays []*array
	time   int // counts the statements
}

// An array is in use from one statement to another. One of size 0 is an argument.
type array struct {
	name        string
	size, start int
	used        bool
	from, to    int
}

// A place is an entry of an array.
type place struct {
	array  *array
	offset int
}

func (p place) plus(n int) place { return place{p.array, p.offset + n} }

func (m *memory) newArray(v program.Value, size int) place {
	const cacheLine = 8
	a := &array{name: fmt.Sprint("v", v), size: (size + cacheLine - 1) / cacheLine * cacheLine}
	m.arrays = append(m.arrays, a)
	return place{array: a}
}

// use returns an array's name, for the next statement.
func (m *memory) use(a *array) string {
	if a.to = m.time; !a.used {
		a.used, a.from = true, m.time
	}
	return a.name
}

// allocate gives each array the first gap that holds it. It returns their
// declarations, for so many points at once, and the size of the work.
func (m *memory) allocate(points int) (declarations string, size int) {
	arrays := slices.DeleteFunc(m.arrays, func(a *array) bool { return !a.used })
	slices.SortStableFunc(arrays, func(a, b *array) int { return cmp.Compare(a.from, b.from) })
	var text strings.Builder
	var live []*array // by start
	for _, a := range arrays {
		live = slices.DeleteFunc(live, func(b *array) bool { return b.to < a.from })
		i := 0
		for ; i < len(live) && a.start+a.size > live[i].start; i++ {
			a.start = live[i].start + live[i].size
		}
		live, size = slices.Insert(live, i, a), max(size, a.start+a.size)
		fmt.Fprintf(&text, "double *const %s = work + %d;\n", a.name, a.start*points)
	}
	return text.String(), size * points
}
