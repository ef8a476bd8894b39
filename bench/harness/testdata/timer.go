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

	"bench/timed"
)

const d, m = timed.NumInputs, timed.NumOutputs

func main() {
	runtime.GOMAXPROCS(1)
	data, err := os.ReadFile("points")
	check(err)
	points := make([]float64, len(data)/8)
	for i := range points {
		points[i] = math.Float64frombits(binary.NativeEndian.Uint64(data[8*i:]))
	}
	for _, name := range os.Args[1:] {
		// Small calls cycle through up to 256 points, which stay in the cache as a service's would.
		in := points[:min(256, max(1<<16/d, 4))*d]
		var pass func()
		switch rows, _ := strconv.Atoi(name); name {
		case "Eval":
			out := make([]float64, m)
			pass = func() {
				for i := 0; i < len(in); i += d {
					check(timed.Eval(out, in[i:i+d]))
				}
			}
		case "Jacobian":
			in = in[:min(len(in)/d, max(1<<18/(d*m), 1))*d]
			jacobian := make([]float64, m*d)
			pass = func() {
				for i := 0; i < len(in); i += d {
					check(timed.Jacobian(jacobian, in[i:i+d]))
				}
			}
		default:
			rows = min(rows, len(points)/d)
			in = points[:max(len(in)/d/rows, 1)*rows*d]
			out := make([]float64, rows*m)
			pass = func() {
				for i := 0; i < len(in); i += rows * d {
					check(timed.EvalBatch(out, in[i:i+rows*d]))
				}
			}
		}
		if testing.AllocsPerRun(3, pass) > 0 {
			log.Fatalf("%s allocates", name)
		}
		fmt.Println(fastest(pass) / float64(len(in)/d))
	}
}

// fastest returns the least time of a pass, over many spells of about a millisecond.
func fastest(pass func()) float64 {
	best := math.Inf(1)
	for begin, spell, repeats := time.Now(), 0, 1; spell < 5 || time.Since(begin) < 300*time.Millisecond; spell++ {
		start := time.Now()
		for range repeats {
			pass()
		}
		best = min(best, float64(time.Since(start))/float64(repeats))
		repeats = int(1 + 1e6/best)
	}
	return best
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
