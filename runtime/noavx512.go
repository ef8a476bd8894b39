//go:build noavx512

package runtime

import "slices"

// This runs after the sets are listed, since files start in the order of their names.
func init() {
	instructionSets = slices.DeleteFunc(instructionSets, func(set instructionSet) bool { return set.name == "avx512" })
}
