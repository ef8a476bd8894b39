package runtime

// A kernel is an inner loop, by the name of an instruction set. Its portable
// form defines what it does, and init functions add the others.
type kernel[T any] map[string]T

// best returns the quickest form that this processor can run.
func (k kernel[T]) best() (f T) {
	for _, set := range instructionSets {
		if f, ok := k[set.name]; ok {
			return f
		}
	}
	return f
}

type instructionSet struct {
	name   string
	fewest int // the fewest points for which a block beats single points, in a large program
	tile   int // the bytes in a row of a tile, or 0 without vectors
}

// instructionSets lists those that this processor has, best first.
var instructionSets = []instructionSet{{"portable", 24, 0}}

// yield lets the scheduler in before round i of a loop that calls assembly,
// which it cannot interrupt. A function that calls another offers that on entry.
func yield(i int) {
	if i > 0 {
		offer()
	}
}

//go:noinline
func offer() { nothing() }

//go:noinline
func nothing() {}
