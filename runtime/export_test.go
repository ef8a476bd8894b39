package runtime

// InstructionSets names the kernels that this processor can run.
func InstructionSets() (names []string) {
	for _, set := range instructionSets {
		names = append(names, set.name)
	}
	return names
}

// Use makes programs that are first called from now on use the named kernels.
func Use(name string) (restore func()) {
	all := instructionSets
	for instructionSets[0].name != name {
		instructionSets = instructionSets[1:]
	}
	return func() { instructionSets = all }
}
