package runtime

// mostPairs bounds the products between two yields.
const mostPairs = 4096

// Products fills the slots from To on, each with the product of a pair of
// slots in that area. It may read what it has filled.
type Products struct {
	To    Place
	Pairs []int32

	onLanes, onPoint func(dst, v []float64, pairs []int32)
}

func (s *Products) prepare() {
	s.onLanes, s.onPoint = products64Kernel.best(), productsPointKernel.best()
}

func (s *Products) points(c *call) bool {
	for i := range c.count {
		v := c.at(Place{Area: s.To.Area}, i)
		s.onPoint(v[s.To.At:], v, s.Pairs)
	}
	return true
}

func (s *Products) block(c *call) bool {
	multiplyRows(s.onLanes, c.areas[Slots].data, s.To.At, s.Pairs)
	return true
}

// multiplyRows has a kernel fill the rows of v from first on.
func multiplyRows[F Float](products func(dst, v []F, pairs []int32), v []F, first int, pairs []int32) {
	for i := 0; 2*i < len(pairs); i += mostPairs {
		yield(i)
		products(v[(first+i)*lanes:], v, pairs[2*i:min(2*(i+mostPairs), len(pairs))])
	}
}

var products64Kernel = kernel[func(dst, v []float64, pairs []int32)]{"portable": productsGo[float64]}

var products32Kernel = kernel[func(dst, v []float32, pairs []int32)]{"portable": productsGo[float32]}

func productsGo[F Float](dst, v []F, pairs []int32) {
	for j := range len(pairs) / 2 {
		c, a, b := rowAt(dst, j), rowAt(v, int(pairs[2*j])), rowAt(v, int(pairs[2*j+1]))
		for i := 0; i < lanes-3; i += 4 {
			c[i], c[i+1], c[i+2], c[i+3] = a[i]*b[i], a[i+1]*b[i+1], a[i+2]*b[i+2], a[i+3]*b[i+3]
		}
	}
}

var productsPointKernel = kernel[func(dst, v []float64, pairs []int32)]{"portable": productsPointGo}

func productsPointGo(dst, v []float64, pairs []int32) {
	for j := 1; j < len(pairs); j += 2 {
		dst[j>>1] = v[pairs[j-1]] * v[pairs[j]]
	}
}

// Sums is like [Products], but slot i is the sum of the next Counts[i] products.
type Sums struct {
	To            Place
	Counts, Pairs []int32

	onLanes, onPoint func(dst, v []float64, counts, pairs []int32)
}

func (s *Sums) prepare() { s.onLanes, s.onPoint = sumsKernel.best(), sumsPointKernel.best() }

func (s *Sums) points(c *call) bool {
	for i := range c.count {
		v := c.at(Place{Area: s.To.Area}, i)
		s.onPoint(v[s.To.At:], v, s.Counts, s.Pairs)
	}
	return true
}

func (s *Sums) block(c *call) bool {
	v, pairs := c.areas[Slots].data, s.Pairs
	for first, end := 0, 0; first < len(s.Counts); first = end {
		n := 0
		for ; end < len(s.Counts) && n+end-first < mostPairs; end++ {
			n += int(s.Counts[end])
		}
		yield(first)
		s.onLanes(v[(s.To.At+first)*lanes:], v, s.Counts[first:end], pairs)
		pairs = pairs[2*n:]
	}
	return true
}

var sumsKernel = kernel[func(dst, v []float64, counts, pairs []int32)]{"portable": sumsGo}

func sumsGo(dst, v []float64, counts, pairs []int32) {
	for j, n := range counts {
		sum := rowAt(dst, j)
		*sum = [lanes]float64{}
		for ; n > 0; n, pairs = n-1, pairs[2:] {
			addProducts(sum, rowAt(v, int(pairs[0])), rowAt(v, int(pairs[1])))
		}
	}
}

func addProducts(sum, a, b *[lanes]float64) {
	for i := 0; i < lanes-3; i += 4 {
		sum[i] += a[i] * b[i]
		sum[i+1] += a[i+1] * b[i+1]
		sum[i+2] += a[i+2] * b[i+2]
		sum[i+3] += a[i+3] * b[i+3]
	}
}

var sumsPointKernel = kernel[func(dst, v []float64, counts, pairs []int32)]{"portable": sumsPointGo}

func sumsPointGo(dst, v []float64, counts, pairs []int32) {
	for j, n := range counts {
		var even, odd float64
		own := pairs[:2*n]
		for pairs = pairs[2*n:]; len(own) >= 4; own = own[4:] {
			even, odd = even+v[own[0]]*v[own[1]], odd+v[own[2]]*v[own[3]]
		}
		if len(own) >= 2 {
			even += v[own[0]] * v[own[1]]
		}
		dst[j] = even + odd
	}
}
