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

// log returns log|x|, and overwrites x. With |x| = 2^e·m,
// √½ ≤ m < √2 and s = (m − 1)/(m + 1), that is e·log 2 + 2·(s + s³/3 + s⁵/5 + …).
func (t target) log(x []vec) []vec {
	t.Comment("Logarithm.")
	root := math.Float64bits(math.Sqrt(0.5))
	t.apply(t.VANDPD, t.bits(math.MaxInt64), x)
	// A subnormal number is first multiplied by 2⁵².
	offsets := t.AllocLocal(len(x) * t.bytes)
	for i, v := range x {
		signs, offset, scaled := t.splat(t.number(0x1p-1022)), t.splat(t.number(1<<mantissaBits+1023)), t.splat(t.number(1<<mantissaBits))
		t.VPSUBQ(signs, v, signs)
		t.mul(v, scaled)
		t.replaceIfNegative(v, scaled, signs)
		t.replaceIfNegative(offset, t.splat(t.number(1<<mantissaBits+1023+mantissaBits)), signs)
		t.VMOVUPS(offset, offsets.Offset(i*t.bytes))
	}
	t.apply(t.VPADDQ, t.bits(math.Float64bits(1)-root), x)
	// The exponents wait in memory, as AVX2 has no registers for them.
	exponents := t.AllocLocal(len(x) * t.bytes)
	e := each(len(x), func(i int) vec {
		v := t.vector()
		t.VPSRLQ(operand.U8(mantissaBits), x[i], v)
		return v
	})
	t.apply(t.VORPD, t.number(1<<mantissaBits), e)
	for i, v := range e {
		t.VSUBPD(offsets.Offset(i*t.bytes), v, v)
	}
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

// exp takes the integer k nearest to v/log 2, and returns 2^k · exp(v − k·log 2)
// by Taylor's series. The power is applied in two halves, since it may be
// subnormal or too large itself.
func (t target) exp(v []vec) []vec {
	const (
		rounder = 3<<(mantissaBits-1) + 2*1023 // leaves the sum of two biased exponents in the low bits
		log2Hi  = 0x1.62e42feep-1              // short enough for exact multiples
		log2Lo  = math.Ln2 - log2Hi
	)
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
	return sums
}

// elementwise writes the kernels of the runtime's functions.
func (t target) elementwise() {
	for _, binary := range []struct {
		name        string
		instruction func(...op)
	}{{"add", t.VADDPD}, {"subtract", t.VSUBPD}, {"multiply", t.VMULPD}, {"divide", t.VDIVPD}, {"minimum", t.VMINPD}, {"maximum", t.VMAXPD}} {
		t.entries(binary.name, 2, func(a []vec, rest []mem) []vec {
			for i, v := range a {
				binary.instruction(rest[0].Offset(i*t.bytes), v, v)
			}
			return a
		})
	}
	t.entries("select", 4, func(a []vec, rest []mem) []vec {
		return each(len(a), func(i int) vec {
			b, c, d := rest[0].Offset(i*t.bytes), rest[1].Offset(i*t.bytes), t.fetch(rest[2].Offset(i*t.bytes))
			if t.bytes == zmm {
				mask := t.K()
				t.VCMPPD(below, b, a[i], mask)
				t.VMOVUPD(c, mask, d)
			} else {
				t.VCMPPD(below, b, a[i], a[i])
				t.VBLENDVPD(a[i], c, d, d)
			}
			return d
		})
	})
	t.entries("logarithm", 1, func(a []vec, _ []mem) []vec { return t.log(a) })
	t.entries("exponential", 1, func(a []vec, _ []mem) []vec { return t.exp(a) })
	t.entries("root", 1, func(a []vec, _ []mem) []vec {
		for _, v := range a {
			t.VSQRTPD(v, v)
		}
		return a
	})
}

// entries writes an elementwise kernel, from a function of some vectors of the
// first operand and the places of the others'. The last vector may overlap the one before.
func (t target) entries(name string, operands int, f func(a []vec, rest []mem) []vec) {
	const ways = 4
	t.kernel(name)
	dst, offset, last := t.integer("dst"), t.zero(), t.scale(t.integer("n"), 8)
	from := each(operands, func(k int) mem { return indexed(t.integer("abcd"[k:k+1]), offset, 1) })
	vectors := func(n int) {
		t.storeAll(f(t.fetchAll(from[0], n), from[1:]), indexed(dst, offset, 1))
		t.ADDQ(imm(n*t.bytes), offset)
	}
	t.SUBQ(imm(ways*t.bytes), last)
	t.unless(t.JL, func() {
		t.repeat("vectors", t.JLE, func() {
			vectors(ways)
			t.CMPQ(offset, last)
		})
	})
	t.ADDQ(imm((ways-1)*t.bytes), last)
	end := t.load(last)
	t.ADDQ(imm(t.bytes), end)
	t.CMPQ(offset, end)
	t.unless(t.JGE, func() {
		t.repeat("vector", t.JL, func() {
			t.CMPQ(offset, last)
			t.CMOVQGT(last, offset)
			vectors(1)
			t.CMPQ(offset, end)
		})
	})
	t.leave()
}
