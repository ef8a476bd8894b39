//go:build avx2

package timed

import (
	"reflect"
	"slices"
)

// This runs after the kernels have registered, since files start in the order of their names.
func init() {
	opgenVectorKernels = slices.DeleteFunc(opgenVectorKernels, func(k any) bool {
		return reflect.ValueOf(k).Elem().FieldByName("name").String() == "avx512"
	})
}
