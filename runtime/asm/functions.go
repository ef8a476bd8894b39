package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

const mantissaBits = 52

// polynomial returns Σ_k coefficient(k) · x^k up to the degree, for each x.
func (t target) polynomial(x []vec, degree int, coefficient func(k int) float64) []vec {
	sums := t.copies(t.number(coefficient(degree)), len(x))
	for k := degree - 1; k >= 0; k-- {
		c := t.splat(t.number(coefficient(k)))
		for i := range x {
			t.horner(c, x[i], sums[i])
		}
	}
	return sums
}

// log returns log|x| for normal numbers, which it overwrites. With |x| = 2^e·m,
// √½ ≤ m < √2 and s = (m − 1)/(m + 1), that is e·log 2 + 2·(s + s³/3 + s⁵/5 + …).
func (t target) log(x []vec) []vec {
	t.Comment("Logarithm.")
	root := math.Float64bits(math.Sqrt(0.5))
	t.apply(t.VANDPD, t.bits(math.MaxInt64), x)
	t.apply(t.VPADDQ, t.bits(math.Float64bits(1)-root), x)
	// The exponents wait in memory, as AVX2 has no registers for them.
	exponents := t.AllocLocal(len(x) * t.bytes)
	e := each(len(x), func(i int) vec {
		v := t.vector()
		t.VPSRLQ(operand.U8(mantissaBits), x[i], v)
		return v
	})
	t.apply(t.VORPD, t.number(1<<mantissaBits), e)
	t.apply(t.VSUBPD, t.number(1<<mantissaBits+1023), e)
	t.storeAll(e, exponents)

	t.apply(t.VANDPD, t.bits(1<<mantissaBits-1), x)
	t.apply(t.VPADDQ, t.bits(root), x)
	one := t.splat(t.number(1))
	squares := each(len(x), func(i int) vec {
		s, v := x[i], t.vector()
		t.VADDPD(one, s, v)
		t.VSUBPD(one, s, s)
		t.VDIVPD(v, s, s)
		t.VMULPD(s, s, v)
		return v
	})
	sums := t.polynomial(squares, 9, func(k int) float64 { return 2 / float64(2*k+1) })
	log2 := t.splat(t.number(math.Ln2))
	for i, sum := range sums {
		t.mul(x[i], sum)
		t.addProduct(exponents.Offset(i*t.bytes), log2, sum)
	}
	return sums
}

// link writes a kernel that clamps a row and applies f.
func (t target) link(name string, f func(v []vec, sign mem) []vec) {
	t.function(name + t.set())
	t.passes(4, func(n int, shift func(gp) gp) {
		row := at(shift(t.integer("v")), 0)
		v := t.fetchAll(row, n)
		t.apply(t.VMAXPD, place(t.Param("lo")), v)
		t.apply(t.VMINPD, place(t.Param("hi")), v)
		t.storeAll(f(v, place(t.Param("sign"))), row)
	})
	t.leave()
}

// exp takes the integer k nearest to v/log 2, and returns 2^k · exp(v − k·log 2)
// by Taylor's series. The power is applied in two halves, since it may be
// subnormal or too large itself.
func (t target) exp() {
	const (
		rounder = 3<<(mantissaBits-1) + 2*1023 // leaves the sum of two biased exponents in the low bits
		log2Hi  = 0x1.62e42feep-1              // short enough for exact multiples
		log2Lo  = math.Ln2 - log2Hi
	)
	t.link("exp", func(v []vec, sign mem) []vec {
		t.apply(t.VMAXPD, t.number(-750), v) // which gives 0
		k, log2e := t.copies(t.number(rounder), len(v)), t.splat(t.number(math.Log2E))
		for i := range v {
			t.addProduct(v[i], log2e, k[i])
		}
		magic, hi, lo := t.splat(t.number(rounder)), t.splat(t.number(-log2Hi)), t.splat(t.number(-log2Lo))
		for i := range v {
			whole := t.vector()
			t.VSUBPD(magic, k[i], whole)
			t.addProduct(whole, hi, v[i])
			t.addProduct(whole, lo, v[i])
		}
		sums := t.polynomial(v, 13, func(k int) float64 { return 1 / math.Gamma(float64(k+1)) })
		for i, sum := range sums {
			half := t.vector()
			t.VPSRLQ(operand.U8(1), k[i], half)
			t.VPSUBQ(half, k[i], k[i])
			for _, power := range []vec{half, k[i]} {
				t.VPSLLQ(operand.U8(mantissaBits), power, power)
				t.mul(power, sum)
			}
		}
		t.apply(t.VMULPD, sign, sums)
		return sums
	})
}

func (t target) invert() {
	t.link("invert", func(v []vec, sign mem) []vec {
		numerator := t.splat(sign)
		for i := range v {
			t.VDIVPD(v[i], numerator, v[i])
		}
		return v
	})
}

func (t target) widen() {
	t.kernel("widen")
	w, dst, v := t.wide(), t.integer("dst"), t.integer("v")
	shift, scale := w.splat(place(t.Param("shift"))), w.splat(place(t.Param("scale")))
	for i := range w.rowBytes() / w.bytes {
		x := t.vector()
		pick(t, t.VMOVUPD, t.VCVTPS2PD)(at(v, i*t.bytes/8*t.size), x)
		w.horner(shift, scale, x)
		t.VMOVUPS(x, at(dst, i*t.bytes))
	}
	t.leave()
}
