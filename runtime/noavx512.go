//go:build noavx512

package runtime

import "slices"

// This runs after the kernels have registered, since files start in the order of their names.
func init() {
	vectorKernels = slices.DeleteFunc(vectorKernels, func(k any) bool { return setOf(k) == "avx512" })
}
