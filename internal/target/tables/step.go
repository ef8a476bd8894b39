package tables

import "github.com/opgen/opgen/runtime"

// A buffer is values that lie together: a constant, an argument, the result, or what a step writes.
type buffer struct {
	size     int
	constant []float64
	literal  bool
	writer   *step
	readers  []*step
	once     bool // the same for all points of a call
	callers  bool // in an argument or the result, and so placed from the start
	spread   bool // once, and read in lanes

	runtime.Place
}

// is reports whether a buffer repeats a literal.
func (b *buffer) is(value float64) bool { return b.literal && b.constant[0] == value }

// A run is n neighbouring values of a buffer.
type run struct {
	*buffer
	first, n int32
}

// extend appends a run, or lengthens the last one.
func extend(runs []run, r run) []run {
	if k := len(runs) - 1; k >= 0 && runs[k].buffer == r.buffer && runs[k].first+runs[k].n == r.first {
		runs[k].n += r.n
		return runs
	}
	return append(runs, r)
}

// An access says where a step's operands may lie.
type access int

const (
	inFrame    access = iota // in the area that it writes
	sideBySide               // anywhere if it works point by point, but in lanes
	anywhere
)

// A layout says how a step takes the points of a block.
type layout int

const (
	inLanes layout = iota
	byPoint
	asOperands // cheap either way, so that transposing matters more
)

// A step is one of the runtime's, before its buffers have places.
type step struct {
	out        *buffer
	operands   [][]run
	access     access
	layout     layout
	size       int  // the number of values that it passes over
	weights    int  // that the points of a phase share
	exact      bool // whether it writes nothing beyond its buffer, and may write the caller's
	transposes bool // whether in lanes it takes its operands from anywhere

	// build finishes a prototype. A move has none, and copies its one operand.
	prototype runtime.Step
	build     func(to runtime.Place, operands []placed)
	targets   []int32 // where each run of a move goes, or nil for end to end

	bilinear bool // whether it and the step before make a runtime.Bilinear
	narrow   bool // whether it is a sparse product that may be one of runtime.NarrowLayers
	phase    int  // −1 if it runs once
}

// placed is an operand whose buffers have places.
type placed struct {
	runs []run
	area func(*buffer) int
}

// place returns where an operand of one run starts.
func (p placed) place() runtime.Place {
	return runtime.Place{Area: p.area(p.runs[0].buffer), At: p.runs[0].At + int(p.runs[0].first)}
}

// slots lists the slots of an operand that is in the frame.
func (p placed) slots() (slots []int32) {
	for _, r := range p.runs {
		for i := range r.n {
			slots = append(slots, int32(r.At)+r.first+i)
		}
	}
	return slots
}

// moves returns the moves that copy an operand to a place, one for each area that it lies in.
func (p placed) moves(to runtime.Place, targets []int32) (moves []*runtime.Move) {
	byArea, next := map[int]*runtime.Move{}, int32(0)
	for k, r := range p.runs {
		area := p.area(r.buffer)
		if byArea[area] == nil {
			byArea[area] = &runtime.Move{To: to.Area, From: area}
			moves = append(moves, byArea[area])
		}
		if targets != nil {
			next = targets[k]
		}
		byArea[area].Runs = append(byArea[area].Runs, int32(to.At)+next, int32(r.At)+r.first, r.n)
		next += r.n
	}
	return moves
}

func newMove(out *buffer, runs []run) *step {
	return &step{out: out, operands: [][]run{runs}, access: anywhere, layout: asOperands, size: out.size, exact: true}
}
