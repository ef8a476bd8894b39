// Timing prints the nanoseconds a point that the package takes, singly and in
// one batch, on the float64 rows of the file that it is given.
package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"log"
	"os"
	"time"

	"bench/timed"
)

func main() {
	data, err := os.ReadFile(os.Args[1])
	check(err)
	in := make([]float64, len(data)/8)
	check(binary.Read(bytes.NewReader(data), binary.NativeEndian, in))
	rows := len(in) / timed.NumInputs
	out := make([]float64, rows*timed.NumOutputs)

	single := least(func() {
		for i := range 64 {
			check(timed.Eval(out[:timed.NumOutputs], in[i*timed.NumInputs:][:timed.NumInputs]))
		}
	})
	batch := least(func() { check(timed.EvalBatch(out, in)) })
	fmt.Println(single/64, batch/float64(rows))
}

// least returns the shortest of many times that f takes.
func least(f func()) float64 {
	best := time.Hour
	for range 25 {
		start := time.Now()
		f()
		best = min(best, time.Since(start))
	}
	return float64(best)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
