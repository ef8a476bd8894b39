//go:build stages

package main

import "bench/timed"

func init() {
	encode := call{timed.NumCoordinates, d, timed.Encode, nil}
	core := call{timed.NumComponents, encode.out, timed.Core, encode.results}
	calls["Encode"], calls["Core"], calls["Decode"] = encode, core, call{m, core.out, timed.Decode, core.results}
}

// results returns what the call gives for some points.
func (c call) results(in []float64) []float64 {
	if c.from != nil {
		in = c.from(in)
	}
	out := make([]float64, len(in)/c.in*c.out)
	for i := range len(in) / c.in {
		check(c.run(out[i*c.out:][:c.out], in[i*c.in:][:c.in]))
	}
	return out
}
