// Timer prints the nanoseconds a point of each call that its arguments name.
package main

import (
	"encoding/binary"
	"fmt"
	"log"
	"math"
	"os"
	"runtime"
	"strconv"
	"testing"
	"time"
	"unsafe"

	"bench/timed"
)

const d, m = timed.NumInputs, timed.NumOutputs

// A call fills out from in, which have these lengths for each of its rows.
type call struct {
	out, in int
	run     func(out, in []float64) error
	from    func(points []float64) []float64 // what it takes for some points, if not those
}

var weights = make([]float64, m)

var calls = map[string]call{
	"Eval":           {m, d, timed.Eval, nil},
	"Predict":        {m, d, predict, nil},
	"Jacobian":       {m * d, d, timed.Jacobian, nil},
	"VectorJacobian": {d, d, func(out, in []float64) error { return timed.VectorJacobian(out, weights, in) }, nil},
	"Hessian":        {d * d, d, func(out, in []float64) error { return timed.Hessian(out, weights, in) }, nil},
}

func predict(out, in []float64) error {
	return timed.Predict((*timed.Outputs)(unsafe.Pointer(&out[0])), (*timed.Inputs)(unsafe.Pointer(&in[0])))
}

func main() {
	runtime.GOMAXPROCS(1)
	data, err := os.ReadFile("points")
	check(err)
	points := make([]float64, len(data)/8)
	for i := range points {
		points[i] = math.Float64frombits(binary.NativeEndian.Uint64(data[8*i:]))
	}
	for i := range weights {
		weights[i] = 1
	}
	for _, name := range os.Args[1:] {
		c, rows := calls[name], 1
		if c.run == nil {
			rows, err = strconv.Atoi(name)
			check(err)
			c, rows = call{m, d, timed.EvalBatch, nil}, min(rows, len(points)/d)
		}
		// Small calls cycle through up to 256 points, which stay in the cache as a service's would.
		count := max(min(256, 1<<16/d, 1<<18/c.out)/rows, 1) * rows
		in, out := points[:count*d], make([]float64, rows*c.out)
		if c.from != nil {
			in = c.from(in)
		}
		pass := func() {
			for i, n := 0, rows*c.in; i < len(in); i += n {
				check(c.run(out, in[i:i+n]))
			}
		}
		if testing.AllocsPerRun(2, pass) > 0 {
			log.Fatalf("%s allocates", name)
		}
		fmt.Println(fastest(pass) / float64(count))
	}
}

// fastest returns the least time of a pass, over many spells of a tenth of a
// millisecond: short enough for some to escape whatever else the machine does.
func fastest(pass func()) float64 {
	best := math.Inf(1)
	for begin, spell, repeats := time.Now(), 0, 1; spell < 5 || time.Since(begin) < 200*time.Millisecond; spell++ {
		start := time.Now()
		for range repeats {
			pass()
		}
		best = min(best, float64(time.Since(start))/float64(repeats))
		repeats = int(1 + 1e5/best)
	}
	return best
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
