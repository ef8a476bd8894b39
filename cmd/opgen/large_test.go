package main

import (
	"bufio"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// BenchmarkLargeSpecs measures generate, report and diff on specs with very many
// names. It needs Linux, for the peak memory.
//
// Beside the seconds that pass and the peak, it splits the processor's seconds into
// those of the model, of the fitting methods, and the rest, which has all
// collection of garbage. Of the memory, it gives the rest's largest live heap; the
// collector may hold as much again. With -artifacts, the profiles are kept.
func BenchmarkLargeSpecs(b *testing.B) {
	list := func(format string, n int) (text []byte) {
		for i := range n {
			text = fmt.Appendf(text, "\n- "+format, i)
		}
		return text
	}
	for _, shape := range []struct {
		name            string
		inputs, outputs []byte
		width           int
	}{
		{"3000_named_outputs", list("{name: x%d, uniform: [0, 1]}", 4), list("{name: y%d}", 3000), 3000},
		{"100000_named_inputs", list("{name: x%d, uniform: [0, 1]}", 100_000), list("{name: y%d}", 1), 1},
		{"100000_inputs_in_a_vector", list("{name: x%d, uniform: [0, 1], count: 100000}", 1), list("{name: y%d}", 1), 1},
	} {
		b.Run(shape.name, func(b *testing.B) {
			dir := b.TempDir()
			generate := func(b *testing.B, runs int) {
				text := fmt.Sprintf("package: large\nmodel: {command: [large-model, %d], protocol: stream}\nmax_runs: %d\ninputs:%s\noutputs:%s\n",
					shape.width, runs, shape.inputs, shape.outputs)
				if err := os.WriteFile(filepath.Join(dir, "opgen.yaml"), []byte(text), 0o666); err != nil {
					b.Fatal(err)
				}
				os.RemoveAll(filepath.Join(dir, ".opgen"))
				measure(b, dir, "generate", "--rebuild")
			}
			b.Run("generate", func(b *testing.B) { generate(b, 60) })
			b.Run("generate_from_the_lock", func(b *testing.B) {
				os.Remove(filepath.Join(dir, "opgen_api.go"))
				measure(b, dir, "generate")
			})
			b.Run("report", func(b *testing.B) { measure(b, dir, "report") })
			b.Run("diff", func(b *testing.B) {
				if err := os.Rename(filepath.Join(dir, "opgen.lock"), filepath.Join(dir, "old.lock")); err != nil {
					b.Fatal(err)
				}
				generate(b, 45)
				measure(b, dir, "diff", "old.lock", ".")
			})
		})
	}
}

// methods matches the functions of the fitting methods.
var methods = regexp.MustCompile(`internal/fit/(regress|interpolate|apriori|tabular)\.`)

// measure runs opgen once, and reports what that took.
func measure(b *testing.B, dir string, args ...string) {
	profile := filepath.Join(b.ArtifactDir(), args[0]+".pprof")
	command := exec.Command("profiled-opgen", args...)
	command.Dir, command.Env = dir, append(os.Environ(), "PROFILE="+profile)
	start := time.Now()
	output, err := command.CombinedOutput()
	elapsed := time.Since(start)
	if err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	find := func(pattern string, text []byte) float64 {
		match := regexp.MustCompile(pattern).FindSubmatch(text)
		if match == nil {
			b.Fatalf("no %s in:\n%s", pattern, text)
		}
		number, _ := strconv.ParseFloat(string(match[1]), 64)
		return number
	}
	top, _ := exec.Command("go", "tool", "pprof", "-top", "-unit=s", "-nodefraction=0", "-focus="+methods.String(), profile).CombinedOutput()
	fit, own := find(`accounting for ([\d.]+)`, top), find(`of ([\d.]+)s? total`, top)
	all := (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(elapsed.Seconds(), "s")
	b.ReportMetric(find(`VmHWM:\s*(\d+) kB`, output)/1024, "MB")
	b.ReportMetric(find(`rest of the heap: (\d+)`, output)/(1<<20), "rest-live-MB")
	b.ReportMetric(max(all-own, 0), "model-cpu-s")
	b.ReportMetric(fit, "fit-cpu-s")
	b.ReportMetric(own-fit, "rest-cpu-s")
}

// profiledMain is opgen with a profile, which ends by printing its process's status.
func profiledMain() {
	file, err := os.Create(os.Getenv("PROFILE"))
	if err != nil || pprof.StartCPUProfile(file) != nil {
		log.Fatal("cannot profile: ", err)
	}
	var most atomic.Int64
	go func() {
		for range time.Tick(100 * time.Millisecond) {
			most.Store(max(most.Load(), heapOutsideMethods()))
		}
	}()
	main()
	pprof.StopCPUProfile()
	status, _ := os.ReadFile("/proc/self/status")
	fmt.Fprintf(os.Stderr, "%srest of the heap: %d\n", status, most.Load())
}

// heapOutsideMethods estimates the bytes that were live at the last collection,
// and that no fitting method had allocated.
func heapOutsideMethods() (bytes int64) {
	n, _ := runtime.MemProfile(nil, false)
	records := make([]runtime.MemProfileRecord, 2*n)
	n, _ = runtime.MemProfile(records, false)
	for _, r := range records[:min(n, len(records))] {
		if r.InUseObjects() > 0 && !slices.ContainsFunc(r.Stack(), func(pc uintptr) bool { return methods.MatchString(runtime.FuncForPC(pc).Name()) }) {
			sampled := -math.Expm1(-float64(r.InUseBytes()/r.InUseObjects()) / float64(runtime.MemProfileRate))
			bytes += int64(float64(r.InUseBytes()) / sampled)
		}
	}
	return bytes
}

// largeModel streams as many outputs as its argument says. They depend on four inputs.
func largeModel() {
	width, _ := strconv.Atoi(os.Args[1])
	for requests := bufio.NewReader(os.Stdin); ; {
		line, err := requests.ReadString('\n')
		if err != nil {
			return
		}
		var x [4]float64
		fmt.Fscan(strings.NewReader(line), &x[0], &x[1], &x[2], &x[3])
		var answer []byte
		for k := range width {
			answer = fmt.Append(answer, x[k%4]+x[0]*x[1]*float64(k)/float64(width)+1/(3+x[2]+x[3]), " ")
		}
		fmt.Printf("%s\n", answer)
	}
}
