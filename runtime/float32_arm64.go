//go:build !purego

package runtime

func init() {
	k := portableKernels[float32]()
	k.name, k.width, k.tile = "neon", 24, tileByStrips(strip32NEON, 24)
	k.multiply, k.sparse, k.bilinear = multiply32NEON, sparse32NEON, bilinear32NEON
	k.panel, k.panelPoint = panel32NEON, panelPoint32NEON
	vectorKernels = append(vectorKernels, k)
}

//go:noescape
func multiply32NEON(dst, v []float32, pairs []int32)

//go:noescape
func sparse32NEON(dst, v []float32, m *sparseRows[float32], floor float32)

//go:noescape
func bilinear32NEON(sum, start *[lanes]float32, v []float32, m *sparseRows[float32], partners []int32)

//go:noescape
func panel32NEON(dst, v []float32, m *panels[float32], floor float32)

//go:noescape
func panelPoint32NEON(dst, v []float32, m *panels[float32], floor float32)

//go:noescape
func strip32NEON(t *tiling[float32])
