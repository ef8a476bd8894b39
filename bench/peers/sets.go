package main

import (
	"cmp"
	"os"
	"runtime"

	"golang.org/x/sys/cpu"
)

// An instructionSet is what all tools are held to in one comparison.
type instructionSet struct {
	name        string
	tags        string   // for the harness
	environment []string // for the peers
	skip        []string // the peers that cannot be held to it
}

// instructionSets returns those that the machine has, the widest first.
func instructionSets() []instructionSet {
	native := instructionSet{name: runtime.GOARCH, environment: []string{"PEERS_CFLAGS="}}
	if cpu.X86.HasAVX2 {
		native.name, native.environment = "AVX2", []string{"PEERS_CFLAGS=-mprefer-vector-width=512"}
	}
	if !cpu.X86.HasAVX512 {
		return []instructionSet{native}
	}
	native.name = "AVX-512"
	tasmanian := cmp.Or(os.Getenv("TASMANIAN_LIBRARY_AVX2"), os.Getenv("TASMANIAN_LIBRARY"))
	return []instructionSet{native, {
		name: "AVX2", tags: "avx2", skip: []string{"OpenTURNS", "smolyax"},
		environment: []string{"PEERS_CFLAGS=-mno-avx512f -mprefer-vector-width=256", "OPENBLAS_CORETYPE=Haswell", "TASMANIAN_LIBRARY=" + tasmanian},
	}}
}
