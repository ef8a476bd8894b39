//go:build !purego

package runtime

func init() {
	if hasAVX512 {
		vectorKernels = append(vectorKernels, &kernels[float64]{
			name: "avx512", fewest: 11, width: 24,
			transpose: transposeAVX512, expand: expand64AVX512, expandPoint: expandPoint64AVX512, contract: contract64AVX512,
			multiply: multiply64AVX512, multiplyPoint: multiplyPoint64AVX2,
			sparse: sparse64AVX512, bilinear: bilinear64AVX512, dotPoint: dotPoint64AVX2,
			panel: panel64AVX512, panelPoint: panelPoint64AVX512,
			tile: tile64AVX512, widen: widen64AVX512, subtract: subtract64AVX512, squares: squares64AVX512,
			links: linkKernels{exp: expAVX512, invert: invertAVX512},
		})
	}
	if hasAVX2 {
		vectorKernels = append(vectorKernels, &kernels[float64]{
			name: "avx2", fewest: 19, width: 12,
			transpose: transposeAVX2, expand: expand64AVX2, expandPoint: expandPoint64AVX2, contract: contract64AVX2,
			multiply: multiply64AVX2, multiplyPoint: multiplyPoint64AVX2,
			sparse: sparse64AVX2, bilinear: bilinear64AVX2, dotPoint: dotPoint64AVX2,
			panel: panel64AVX2, panelPoint: panelPoint64AVX2,
			tile: tile64AVX2, widen: widen64AVX2, subtract: subtract64AVX2, squares: squares64AVX2,
			links: linkKernels{exp: expAVX2, invert: invertAVX2},
		})
	}
}

//go:noescape
func expand64AVX512(v []float64, columns []float64, all []Coordinate, recurrences []float64) bool

//go:noescape
func multiply64AVX512(dst, v []float64, pairs []int32)

//go:noescape
func sparse64AVX512(dst, v []float64, m *sparseRows[float64], floor float64)

//go:noescape
func bilinear64AVX512(sum, start *[lanes]float64, v []float64, m *sparseRows[float64], partners []int32)

//go:noescape
func panel64AVX512(dst, v []float64, m *panels[float64], floor float64)

//go:noescape
func tile64AVX512(t *tiling[float64])

//go:noescape
func widen64AVX512(dst *[lanes]float64, v *[lanes]float64, shift, scale float64)

//go:noescape
func panelPoint64AVX512(dst, v []float64, m *panels[float64], floor float64)

//go:noescape
func expand64AVX2(v []float64, columns []float64, all []Coordinate, recurrences []float64) bool

//go:noescape
func multiply64AVX2(dst, v []float64, pairs []int32)

//go:noescape
func sparse64AVX2(dst, v []float64, m *sparseRows[float64], floor float64)

//go:noescape
func bilinear64AVX2(sum, start *[lanes]float64, v []float64, m *sparseRows[float64], partners []int32)

//go:noescape
func panel64AVX2(dst, v []float64, m *panels[float64], floor float64)

//go:noescape
func tile64AVX2(t *tiling[float64])

//go:noescape
func widen64AVX2(dst *[lanes]float64, v *[lanes]float64, shift, scale float64)

//go:noescape
func panelPoint64AVX2(dst, v []float64, m *panels[float64], floor float64)

//go:noescape
func multiplyPoint64AVX2(dst, v []float64, pairs []int32)

//go:noescape
func dotPoint64AVX2(sums, v []float64, partners []int32) float64

//go:noescape
func expandPoint64AVX512(v []float64, x []float64, e *expansion[float64]) bool

//go:noescape
func contract64AVX512(byY, v, dv []float64, e *expansion[float64])

//go:noescape
func expandPoint64AVX2(v []float64, x []float64, e *expansion[float64]) bool

//go:noescape
func contract64AVX2(byY, v, dv []float64, e *expansion[float64])

//go:noescape
func subtract64AVX512(dst, a, b []float64)

//go:noescape
func squares64AVX512(weights, a, b []float64) float64

//go:noescape
func subtract64AVX2(dst, a, b []float64)

//go:noescape
func squares64AVX2(weights, a, b []float64) float64
