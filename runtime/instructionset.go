package runtime

// InstructionSet names the kernels in use: avx512, avx2, neon or portable.
func InstructionSet() string { return setOf(chooseKernels[float64]()) }

// setOf names the instruction set of kernels of either precision.
func setOf(k any) string {
	if narrow, ok := k.(*kernels[float32]); ok {
		return narrow.name
	}
	return k.(*kernels[float64]).name
}
