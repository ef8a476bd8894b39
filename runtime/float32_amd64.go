//go:build !purego

package runtime

func init() {
	if hasAVX512 {
		vectorKernels = append(vectorKernels, &kernels[float32]{
			name: "avx512", fewest: 8, width: 48,
			transpose: transposeAVX512, expand: expand32AVX512, expandPoint: expandPoint32AVX2, contract: contract32AVX2,
			multiply: multiply32AVX512, multiplyPoint: multiplyPoint32AVX2,
			sparse: sparse32AVX512, bilinear: bilinear32AVX512, dotPoint: dotPoint32AVX2,
			panel: panel32AVX512, panelPoint: panelPoint32AVX2,
			tile: tile32AVX512, widen: widen32AVX512,
			links: linkKernels{exp: expAVX512, invert: invertAVX512},
		})
	}
	if hasAVX2 {
		vectorKernels = append(vectorKernels, &kernels[float32]{
			name: "avx2", fewest: 12, width: 24,
			transpose: transposeAVX2, expand: expand32AVX2, expandPoint: expandPoint32AVX2, contract: contract32AVX2,
			multiply: multiply32AVX2, multiplyPoint: multiplyPoint32AVX2,
			sparse: sparse32AVX2, bilinear: bilinear32AVX2, dotPoint: dotPoint32AVX2,
			panel: panel32AVX2, panelPoint: panelPoint32AVX2,
			tile: tile32AVX2, widen: widen32AVX2,
			links: linkKernels{exp: expAVX2, invert: invertAVX2},
		})
	}
}

//go:noescape
func expand32AVX512(v []float32, columns []float64, all []Coordinate, recurrences []float32) bool

//go:noescape
func multiply32AVX512(dst, v []float32, pairs []int32)

//go:noescape
func sparse32AVX512(dst, v []float32, m *sparseRows[float32], floor float32)

//go:noescape
func bilinear32AVX512(sum, start *[lanes]float32, v []float32, m *sparseRows[float32], partners []int32)

//go:noescape
func panel32AVX512(dst, v []float32, m *panels[float32], floor float32)

//go:noescape
func tile32AVX512(t *tiling[float32])

//go:noescape
func widen32AVX512(dst *[lanes]float64, v *[lanes]float32, shift, scale float64)

//go:noescape
func expand32AVX2(v []float32, columns []float64, all []Coordinate, recurrences []float32) bool

//go:noescape
func multiply32AVX2(dst, v []float32, pairs []int32)

//go:noescape
func sparse32AVX2(dst, v []float32, m *sparseRows[float32], floor float32)

//go:noescape
func bilinear32AVX2(sum, start *[lanes]float32, v []float32, m *sparseRows[float32], partners []int32)

//go:noescape
func panel32AVX2(dst, v []float32, m *panels[float32], floor float32)

//go:noescape
func tile32AVX2(t *tiling[float32])

//go:noescape
func widen32AVX2(dst *[lanes]float64, v *[lanes]float32, shift, scale float64)

//go:noescape
func panelPoint32AVX2(dst, v []float32, m *panels[float32], floor float32)

//go:noescape
func multiplyPoint32AVX2(dst, v []float32, pairs []int32)

//go:noescape
func dotPoint32AVX2(sums, v []float32, partners []int32) float32

//go:noescape
func expandPoint32AVX2(v []float32, x []float64, e *expansion[float32]) bool

//go:noescape
func contract32AVX2(byY, v, dv []float32, e *expansion[float32])
