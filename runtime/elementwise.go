package runtime

import "math"

// Elementwise applies a function to Size values of each operand. The result
// does not overlap them.
type Elementwise struct {
	Function Function
	Size     int
	To       Place
	From     []Place

	long, short loop
}

// A Function is one of the types below.
type Function interface{ forms() kernel[loop] }

// A loop fills dst from the operands that it needs. A vector twin
// needs at least 8 values.
type loop = func(dst, a, b, c, d []float64)

func (s *Elementwise) prepare() {
	s.long, s.short = s.Function.forms().best(), s.Function.forms()["portable"]
}

func (s *Elementwise) points(c *call) bool {
	for i := range c.count {
		s.apply(c, i, s.Size)
	}
	return true
}

func (s *Elementwise) block(c *call) bool {
	s.apply(c, 0, s.Size*lanes)
	return true
}

func (s *Elementwise) apply(c *call, point, n int) {
	const most = 1 << 16 // values between yields
	var x [4][]float64
	for k, from := range s.From {
		x[k] = c.at(from, point)
	}
	dst := c.at(s.To, point)[:n]
	for len(dst) > most {
		s.long(dst[:most], x[0], x[1], x[2], x[3])
		for k := range s.From {
			x[k] = x[k][most:]
		}
		dst = dst[most:]
		offer()
	}
	if len(dst) < 8 {
		s.short(dst, x[0], x[1], x[2], x[3])
	} else {
		s.long(dst, x[0], x[1], x[2], x[3])
	}
}

// Add is a + b.
type Add struct{}

func (Add) forms() kernel[loop] { return addKernel }

var addKernel = kernel[loop]{"portable": func(dst, a, b, _, _ []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}}

// Subtract is a − b.
type Subtract struct{}

func (Subtract) forms() kernel[loop] { return subtractKernel }

var subtractKernel = kernel[loop]{"portable": func(dst, a, b, _, _ []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] - b[i]
	}
}}

// Multiply is a · b.
type Multiply struct{}

func (Multiply) forms() kernel[loop] { return multiplyKernel }

var multiplyKernel = kernel[loop]{"portable": func(dst, a, b, _, _ []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}}

// Divide is a / b.
type Divide struct{}

func (Divide) forms() kernel[loop] { return divideKernel }

var divideKernel = kernel[loop]{"portable": func(dst, a, b, _, _ []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] / b[i]
	}
}}

// Minimum is a if a < b, and else b.
type Minimum struct{}

func (Minimum) forms() kernel[loop] { return minimumKernel }

var minimumKernel = kernel[loop]{"portable": func(dst, a, b, _, _ []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = lesser(a[i], b[i])
	}
}}

// Maximum is a if a > b, and else b.
type Maximum struct{}

func (Maximum) forms() kernel[loop] { return maximumKernel }

var maximumKernel = kernel[loop]{"portable": func(dst, a, b, _, _ []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = choose(b[i], a[i], a[i], b[i])
	}
}}

// Select is c if a < b, and else d.
type Select struct{}

func (Select) forms() kernel[loop] { return selectKernel }

var selectKernel = kernel[loop]{"portable": func(dst, a, b, c, d []float64) {
	a, b, c, d = a[:len(dst)], b[:len(dst)], c[:len(dst)], d[:len(dst)]
	for i := range dst {
		dst[i] = choose(a[i], b[i], c[i], d[i])
	}
}}

// Logarithm is log a.
type Logarithm struct{}

func (Logarithm) forms() kernel[loop] { return logarithmKernel }

var logarithmKernel = kernel[loop]{"portable": func(dst, a, _, _, _ []float64) {
	a = a[:len(dst)]
	for i := range dst {
		dst[i] = anyLog(a[i])
	}
}}

// Exponential is exp a.
type Exponential struct{}

func (Exponential) forms() kernel[loop] { return exponentialKernel }

var exponentialKernel = kernel[loop]{"portable": func(dst, a, _, _, _ []float64) {
	a = a[:len(dst)]
	for i := range dst {
		dst[i] = math.Exp(a[i])
	}
}}

// Root is √a.
type Root struct{}

func (Root) forms() kernel[loop] { return rootKernel }

var rootKernel = kernel[loop]{"portable": func(dst, a, _, _, _ []float64) {
	a = a[:len(dst)]
	for i := range dst {
		dst[i] = math.Sqrt(a[i])
	}
}}

// anyLog is math.Log, which on amd64 does not provide for subnormal numbers.
func anyLog(x float64) float64 {
	if x < 0x1p-1022 {
		return math.Log(x*0x1p52) - 52*math.Ln2
	}
	return math.Log(x)
}
