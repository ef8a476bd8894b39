package main

import (
	"github.com/mmcloughlin/avo/operand"
)

// transpose turns squares of as many points and columns as a vector has lanes.
func (t target) transpose() {
	t.function("transpose" + t.set())
	side := t.bytes / 8
	columns, x, n := t.slice("columns"), t.slice("x"), t.integer("n")
	stride, last := t.scale(t.integer("stride"), 8), t.integer("count")
	t.DECQ(last)
	t.IMULQ(stride, last)
	t.repeat("columns", t.JG, func() {
		fetch := t.partialFetcher(n)
		offset, to, squares := t.zero(), t.load(columns), t.load(imm(lanes/side))
		t.countDown("square", squares, func() {
			points := each(side, func(int) vec {
				point := t.load(offset)
				t.CMPQ(point, last)
				t.CMOVQGT(last, point)
				t.ADDQ(stride, offset)
				return fetch(indexed(x, point, 1))
			})
			for j, v := range t.square(points) {
				t.VMOVUPS(v, at(to, j*t.rowBytes()))
			}
			t.ADDQ(imm(t.bytes), to)
		})
		t.ADDQ(imm(t.bytes), x)
		t.ADDQ(imm(side*t.rowBytes()), columns)
		t.SUBQ(imm(side), n)
	})
	t.leave()
}

// partialFetcher returns a function that loads the first n > 0 lanes of a
// vector of float64, or all of them, and touches no memory beyond.
func (t target) partialFetcher(n gp) func(mem) vec {
	if t.bytes == zmm {
		mask := t.K()
		t.KMOVB(t.lowBits(n, 8).As32(), mask)
		return func(from mem) vec {
			v := t.vector()
			t.VMOVUPD_Z(from, mask, v)
			return v
		}
	}
	count := t.load(imm(4))
	t.CMPQ(count, n)
	t.CMOVQGT(n, count)
	t.NEGQ(count)
	mask := t.fetch(indexed(t.masks(), count, 8))
	return func(from mem) vec {
		v := t.vector()
		t.VMASKMOVPD(from, mask, v)
		return v
	}
}

// square transposes a square: first numbers, then pairs of them.
func (t target) square(rows []vec) []vec {
	for gap := 1; gap < len(rows); gap *= 2 {
		for i := range rows {
			if i&gap != 0 {
				continue
			}
			a, b, even, odd := rows[i], rows[i+gap], t.vector(), t.vector()
			switch {
			case gap == 1:
				t.VUNPCKLPD(b, a, even)
				t.VUNPCKHPD(b, a, odd)
			case t.bytes == zmm:
				t.VSHUFF64X2(operand.U8(0x88), b, a, even)
				t.VSHUFF64X2(operand.U8(0xdd), b, a, odd)
			default:
				t.VPERM2F128(operand.U8(0x20), b, a, even)
				t.VPERM2F128(operand.U8(0x31), b, a, odd)
			}
			rows[i], rows[i+gap] = even, odd
		}
	}
	return rows
}

// The comparisons that are false for NaN.
const atLeast, atMost = operand.U8(0x1d), operand.U8(0x12)

func (t target) expand() {
	t.kernel("expand")
	w := t.wide()
	v, column, count := t.slice("v"), t.slice("columns"), t.length("all")
	c := t.record("Coordinate", t.slice("all"))
	filled, outside := t.zero(), t.label("outside")
	t.countDown("coordinate", count, func() {
		w.within(w.splat(c.field("Min")), w.splat(c.field("Max")), at(column, 0), w.rowBytes()/w.bytes, outside)
		t.CMPB(c.field("Log"), operand.U8(0))
		t.unless(t.JE, func() {
			w.passes(4, func(n int, shift func(gp) gp) {
				place := at(shift(t.load(column)), 0)
				x := w.fetchAll(place, n)
				w.apply(t.VSUBPD, c.field("Pole"), x)
				w.storeAll(w.log(x), place)
			})
		})
		degree := t.load(c.field("Degree"))
		t.TESTQ(degree, degree)
		t.unless(t.JZ, func() {
			t.passes(4, func(n int, shift func(gp) gp) {
				y := t.mapped(c, shift(t.load(column)), n)
				r := t.slice("recurrences")
				t.LEAQ(indexed(r, t.load(c.field("Recurrence")), t.size), r)
				t.recur(y, r, t.load(degree), shift(t.load(v)))
			})
			t.ADDQ(degree, filled)
			t.ADDQ(t.scale(degree, t.rowBytes()), v)
		})
		t.ADDQ(imm(w.rowBytes()), column)
		t.ADDQ(imm(c.size()), c.address)
	})
	t.Store(filled, t.ReturnIndex(0))
	t.leave()
	t.mark(outside)
	t.Store(t.load(imm(-1)), t.ReturnIndex(0))
	t.leave()
}

// within jumps to outside unless n vectors lie in [lo, hi].
func (t target) within(lo, hi op, from mem, n int, outside operand.LabelRef) {
	if t.bytes == zmm {
		all := t.K()
		for i := range n {
			x, above, both := t.fetch(from.Offset(i*t.bytes)), t.K(), all
			if i > 0 {
				both = t.K()
			}
			t.VCMPPD(atLeast, lo, x, above)
			t.VCMPPD(atMost, hi, x, above, both)
			if i > 0 {
				t.KANDB(both, all, all)
			}
		}
		t.KORTESTB(all, all)
		t.JCC(outside)
		return
	}
	var all vec
	for i := range n {
		x, above := t.fetch(from.Offset(i*t.bytes)), t.vector()
		t.VCMPPD(atLeast, lo, x, above)
		t.VCMPPD(atMost, hi, x, x)
		t.VANDPD(above, x, x)
		if i > 0 {
			t.VANDPD(all, x, x)
		}
		all = x
	}
	signs := t.GP32()
	t.VMOVMSKPD(all, signs)
	t.CMPL(signs, operand.U8(15))
	t.JNE(outside)
}

// mapped returns n vectors of y, in the target's precision.
func (t target) mapped(c record, column gp, n int) []vec {
	w := t.wide()
	y := w.fetchAll(at(column, 0), n*8/t.size)
	w.apply(t.VSUBPD, c.field("Centre"), y)
	w.apply(t.VMULPD, c.field("Scale"), y)
	if t.size == 8 {
		return y
	}
	return each(n, func(i int) vec {
		low, high := y[2*i], y[2*i+1]
		if t.bytes == zmm {
			t.VCVTPD2PS(low, low.AsY())
			t.VCVTPD2PS(high, high.AsY())
			t.VINSERTF64X4(operand.U8(1), high.AsY(), low, low)
		} else {
			t.VCVTPD2PSY(low, low.AsX())
			t.VCVTPD2PSY(high, high.AsX())
			t.VINSERTF128(operand.U8(1), high.AsX(), low, low)
		}
		return low
	})
}

// recur stores the polynomials of y in degree rows, from the triples at r.
func (t target) recur(y []vec, r, degree, to gp) {
	affine := func(alpha, beta, y vec) vec {
		v := t.fetch(y)
		t.horner(beta, alpha, v)
		return v
	}
	alpha, beta := t.splat(at(r, 0)), t.splat(at(r, t.size))
	p := each(len(y), func(i int) vec { return affine(alpha, beta, y[i]) })
	t.storeAll(p, at(to, 0))
	t.DECQ(degree)
	t.unless(t.JZ, func() {
		behind := t.copies(pick(t, t.number, t.singles)(1), len(y))
		t.countDown("degree", degree, func() {
			t.ADDQ(imm(3*t.size), r)
			t.ADDQ(imm(t.rowBytes()), to)
			alpha, beta, gamma := t.splat(at(r, 0)), t.splat(at(r, t.size)), t.splat(at(r, 2*t.size))
			for i := range y {
				next := affine(alpha, beta, y[i])
				t.mul(gamma, behind[i])
				t.horner(behind[i], p[i], next)
				t.VMOVUPS(p[i], behind[i])
				t.VMOVUPS(next, p[i])
			}
			t.storeAll(p, at(to, 0))
		})
	})
}
