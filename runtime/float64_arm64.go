//go:build !purego

package runtime

func init() {
	k := portableKernels[float64]()
	k.name, k.width, k.tile = "neon", 12, tileByStrips(strip64NEON, 12)
	k.multiply, k.sparse, k.bilinear = multiply64NEON, sparse64NEON, bilinear64NEON
	k.panel, k.panelPoint = panel64NEON, panelPoint64NEON
	vectorKernels = append(vectorKernels, k)
}

//go:noescape
func multiply64NEON(dst, v []float64, pairs []int32)

//go:noescape
func sparse64NEON(dst, v []float64, m *sparseRows[float64], floor float64)

//go:noescape
func bilinear64NEON(sum, start *[lanes]float64, v []float64, m *sparseRows[float64], partners []int32)

//go:noescape
func panel64NEON(dst, v []float64, m *panels[float64], floor float64)

//go:noescape
func panelPoint64NEON(dst, v []float64, m *panels[float64], floor float64)

//go:noescape
func strip64NEON(t *tiling[float64])
