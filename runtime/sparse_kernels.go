package runtime

import "math"

var sparse32Kernel = kernel[func(dst, v []float32, m *sparseRows[float32], floor float32)]{"portable": sparseGo[float32]}

var sparse64Kernel = kernel[func(dst, v []float64, m *sparseRows[float64], floor float64)]{"portable": sparseGo[float64]}

// These do what sparseGo does, on packed rows. That pays only with vectors.
var panel64Kernel = kernel[func(dst, v []float64, m *panels[float64], floor float64)]{}

var panel32Kernel = kernel[func(dst, v []float32, m *panels[float32], floor float32)]{}

var panelPoint64Kernel = kernel[func(dst, v []float64, m *panels[float64], floor float64)]{"portable": panelPointGo[float64]}

var panelPoint32Kernel = kernel[func(dst, v []float32, m *panels[float32], floor float32)]{"portable": panelPointGo[float32]}

// sparseGo sets dst to max(m·v, floor).
func sparseGo[F Float](dst, v []F, m *sparseRows[F], floor F) {
	values := m.values
	for j, n := range m.counts {
		sum := rowAt(dst, j)
		sumRows(sum, v, m.columns[m.starts[j]:][:n], values[:n], m.bias[j])
		values = values[n:]
		if floor == 0 {
			for i, s := range sum {
				sum[i] = rectify(s)
			}
		}
	}
}

// rectify returns max(v, 0) without a branch.
func rectify[F Float](v F) F { return (v + F(math.Abs(float64(v)))) / 2 }

// sumRows sets sum to bias + Σ_k values[k] · slot columns[k].
func sumRows[F Float](sum *[lanes]F, v []F, columns []int32, values []F, bias F) {
	values = values[:len(columns)]
	for i := 0; i < lanes; i += 8 {
		s0, s1, s2, s3, s4, s5, s6, s7 := bias, bias, bias, bias, bias, bias, bias, bias
		for k, column := range columns {
			at := int(column)*lanes + i
			c, x := values[k], v[at:at+4:at+4]
			s0, s1, s2, s3 = s0+c*x[0], s1+c*x[1], s2+c*x[2], s3+c*x[3]
			// A second bounds check keeps the compiler from holding all eight
			// products at once, for which amd64 lacks the registers.
			x = v[at+4 : at+8 : at+8]
			s4, s5, s6, s7 = s4+c*x[0], s5+c*x[1], s6+c*x[2], s7+c*x[3]
		}
		s := sum[i : i+8 : i+8]
		s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7] = s0, s1, s2, s3, s4, s5, s6, s7
	}
}

// sparsePoint is sparseGo for one point.
func sparsePoint[F Float](dst, v []F, m *sparseRows[F], floor F) {
	values := m.values
	for j, n := range m.counts {
		columns, weights := m.columns[m.starts[j]:][:n], values[:n]
		values = values[n:]
		s0, k := m.bias[j], 0
		if n >= 4 {
			var s1, s2, s3 F
			for ; k < len(columns)-3; k += 4 {
				s0 += weights[k] * v[columns[k]]
				s1 += weights[k+1] * v[columns[k+1]]
				s2 += weights[k+2] * v[columns[k+2]]
				s3 += weights[k+3] * v[columns[k+3]]
			}
			s0 = (s0 + s1) + (s2 + s3)
		}
		for ; k < len(columns); k++ {
			s0 += weights[k] * v[columns[k]]
		}
		if floor == 0 {
			s0 = rectify(s0)
		}
		dst[j] = s0
	}
}

// panelPointGo is sparsePoint on packed rows.
func panelPointGo[F Float](dst, v []F, m *panels[F], floor F) {
	columns, values := m.columns, m.values
	for i, n := range m.counts {
		sums := (*[PanelRows]F)(dst[i*PanelRows:])
		*sums = sumPanel(v, columns[:n], values)
		columns, values = columns[n:], values[(n+1)*PanelRows:]
		if floor == 0 {
			for k, s := range sums {
				sums[k] = rectify(s)
			}
		}
	}
}

func sumPanel[F Float](v []F, columns []int32, values []F) [PanelRows]F {
	s0, s1, s2, s3, s4, s5, s6, s7 := values[0], values[1], values[2], values[3], values[4], values[5], values[6], values[7]
	for k, column := range columns {
		j := (k + 1) * PanelRows
		c, x := v[column], values[j:j+4:j+4]
		s0, s1, s2, s3 = s0+c*x[0], s1+c*x[1], s2+c*x[2], s3+c*x[3]
		x = values[j+4 : j+8 : j+8] // as in sumRows
		s4, s5, s6, s7 = s4+c*x[0], s5+c*x[1], s6+c*x[2], s7+c*x[3]
	}
	return [PanelRows]F{s0, s1, s2, s3, s4, s5, s6, s7}
}
