package index

import (
	"iter"

	"github.com/opgen/opgen/surrogate"
)

// A Set is a downward-closed [List] that knows each index's neighbours. The
// parents of ν are the indices ν − e_j, and its children are the ν + e_j.
// Every prefix of a Set is downward closed.
type Set struct {
	List
	parents  []int32        // one for each factor
	children map[edge]int32 // positions
	raised   [][]int32      // for each index, the coordinates that lead to its children
}

type edge struct{ parent, coordinate int32 }

// NewSet returns the set of the constant index alone.
func NewSet() *Set {
	return &Set{List: newList(), children: map[edge]int32{}, raised: make([][]int32, 1)}
}

// Parents returns the positions of the parents of index i, in the order of its factors.
func (s *Set) Parents(i int) []int32 { return s.parents[s.starts[i]:s.starts[i+1]] }

// Child returns the position of index i raised in coordinate j, if the set has it.
func (s *Set) Child(i int, j int32) (int, bool) {
	child, ok := s.children[edge{int32(i), j}]
	return int(child), ok
}

// Find returns the position of ix, if the set has it.
func (s *Set) Find(ix surrogate.Index) (i int, ok bool) {
	for _, f := range ix {
		for range f.Degree {
			if i, ok = s.Child(i, f.Coordinate); !ok {
				return 0, false
			}
		}
	}
	return i, true
}

// Add appends ix, and reports whether it could: ix must be new, and all its
// parents present.
func (s *Set) Add(ix surrogate.Index) bool {
	if len(ix) == 0 {
		return false
	}
	lower := append(make(surrogate.Index, 0, 16), ix...)
	lower[0].Degree--
	parent, ok := s.Find(lower)
	return ok && s.Raise(parent, ix[0].Coordinate)
}

// Raise is Add for index i raised in coordinate j.
func (s *Set) Raise(i int, j int32) bool {
	if _, present := s.Child(i, j); present || !s.admits(i, j) {
		return false
	}
	child := s.Len()
	s.parents = s.AppendParents(s.parents, i, j)
	s.raise(i, j)
	s.raised = append(s.raised, nil)
	for k, f := range s.At(child) {
		parent := s.Parents(child)[k]
		s.children[edge{parent, f.Coordinate}] = int32(child)
		s.raised[parent] = append(s.raised[parent], f.Coordinate)
	}
	return true
}

// AppendParents appends what Parents would return for index i raised in
// coordinate j, which must be admissible.
func (s *Set) AppendParents(parents []int32, i int, j int32) []int32 {
	placed := false
	for k, f := range s.At(i) {
		if !placed && f.Coordinate >= j {
			parents, placed = append(parents, int32(i)), true
		}
		if f.Coordinate != j {
			parents = append(parents, s.children[edge{s.Parents(i)[k], j}])
		}
	}
	if !placed {
		parents = append(parents, int32(i))
	}
	return parents
}

// admits reports whether index i raised in coordinate j has all its parents.
func (s *Set) admits(i int, j int32) bool {
	for _, parent := range s.Parents(i) {
		if _, ok := s.Child(int(parent), j); !ok {
			return false
		}
	}
	return true
}

// Opened yields the coordinates in which the newest index can be raised. That
// index must not be the constant. Called after each addition, Opened meets
// every admissible index once: when its last parent arrives.
func (s *Set) Opened() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		newest := s.Len() - 1
		parents := s.Parents(newest)
		fewest := s.raised[parents[0]]
		for _, parent := range parents {
			if len(s.raised[parent]) < len(fewest) {
				fewest = s.raised[parent]
			}
		}
		for _, j := range fewest {
			if (len(parents) == 1 || s.admits(newest, j)) && !yield(j) {
				return
			}
		}
	}
}

// Truncate undoes all additions after the first n indices.
func (s *Set) Truncate(n int) {
	for i := n; i < s.Len(); i++ {
		for k, parent := range s.Parents(i) {
			delete(s.children, edge{parent, s.At(i)[k].Coordinate})
			s.raised[parent] = s.raised[parent][:len(s.raised[parent])-1]
		}
	}
	end := s.starts[n]
	s.factors, s.parents = s.factors[:end], s.parents[:end]
	s.starts, s.raised = s.starts[:n+1], s.raised[:n]
}

// Degree returns the highest degree of coordinate j.
func (s *Set) Degree(j int) (degree int) {
	for i, ok := s.Child(0, int32(j)); ok; i, ok = s.Child(i, int32(j)) {
		degree++
	}
	return degree
}
