//go:build integration

package emit

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/internal/testtool"
	"github.com/opgen/opgen/surrogate"
)

func TestRandomShapesInC(t *testing.T) {
	// Each level has warnings of its own, and the sanitizers see what no result shows.
	flags := [][]string{{"-O2"}, {"-O3", "-march=native"}, {"-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover"}}
	for seed := range uint64(24) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			shape := surrogatetest.AnyShape(seed)
			if seed%4 == 0 {
				shape.Terms *= 10
			}
			checkC(t, surrogatetest.Random(seed, shape), flags[seed%3]...)
			checkC(t, surrogatetest.RandomStages(seed), flags[seed%3]...)
		})
	}
}

func TestLargeSurrogatesCompileInC(t *testing.T) {
	for name, shape := range map[string]surrogatetest.Shape{
		"a decoder of a million numbers": {Inputs: 4, Terms: 100, Size: 50_000, Rank: 20, Signs: true},
		"3,000 named outputs":            {Inputs: 4, Terms: 10, Outputs: 3000, Links: true, Signs: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := surrogatetest.Random(1, shape)
			dir, name := writeC(t, s)
			_, state := runIn(t, dir, testtool.Require(t, "gcc"), "-O3", "-c", name+".c")
			if seconds := (state.UserTime() + state.SystemTime()).Seconds(); seconds > 20 {
				t.Errorf("gcc takes %.0f s", seconds)
			} else {
				t.Logf("gcc takes %.1f s", seconds)
			}
			checkC(t, s)
		})
	}
}

// BenchmarkC prints the nanoseconds a point that the examples take in C.
func BenchmarkC(b *testing.B) {
	for _, name := range []string{"borehole", "wingrelu", "torus", "torusfield", "polygon"} {
		s, err := surrogate.ReadLock(filepath.Join("../generated", name, surrogate.LockFile))
		check(b, err)
		for _, flags := range []string{"-O3", "-O3 -march=native"} {
			dir := compileC(b, s, strings.Fields(flags)...).dir
			writeNumbers(b, filepath.Join(dir, "in"), surrogatetest.Points(s, 1, 256))
			single, _ := runIn(b, dir, "./driver", "eval", "100")
			batch, _ := runIn(b, dir, "./driver", "eval_batch", "100")
			fmt.Printf("%-10s %-17s single %8s batch %8s", name, flags, strings.TrimSpace(single), batch)
		}
	}
}
