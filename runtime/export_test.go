package runtime

// InstructionSets names the kernels that this processor can run.
func InstructionSets() (names []string) {
	for _, k := range vectorKernels {
		if k, ok := k.(*kernels[float64]); ok {
			names = append(names, k.name)
		}
	}
	return append(names, "portable")
}

// Use makes programs that are first called from now on use the named kernels.
func Use(name string) (restore func()) {
	all := vectorKernels
	vectorKernels = nil
	for _, k := range all {
		if setOf(k) == name {
			vectorKernels = append(vectorKernels, k)
		}
	}
	return func() { vectorKernels = all }
}
