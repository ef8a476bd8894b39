//go:build !purego

package runtime

var hasAVX2, hasAVX512 = vectorSupport()

func init() {
	instructionSets = append(vectorSets(), instructionSets...)
}

func vectorSets() (sets []instructionSet) {
	if hasAVX512 {
		sets = append(sets, instructionSet{"avx512", 11, 192})
	}
	if hasAVX2 {
		sets = append(sets, instructionSet{"avx2", 19, 96})
	}
	return sets
}

// vectorSupport reports what both the processor and the system support: AVX2
// with FMA, and the F, DQ and VL parts of AVX-512 with BMI2.
func vectorSupport() (avx2, avx512 bool) {
	has := func(flags, wanted uint32) bool { return flags&wanted == wanted }
	leaves, _, _ := cpuid(0)
	_, _, basic := cpuid(1)
	if leaves < 7 || !has(basic, 1<<12|1<<27|1<<28) { // FMA, OSXSAVE, AVX
		return false, false
	}
	_, extended, _ := cpuid(7)
	saved := xgetbv()
	avx2 = has(extended, 1<<5) && has(saved, 0x06)
	return avx2, avx2 && has(extended, 1<<8|1<<16|1<<17|1<<31) && has(saved, 0xe0)
}

func cpuid(leaf uint32) (a, b, c uint32)

func xgetbv() uint32
