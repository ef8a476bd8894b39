package runtime

// InstructionSet names the kernels in use: avx512, avx2, neon or portable.
func InstructionSet() string { return instructionSets[0].name }
