package main

import (
	"github.com/mmcloughlin/avo/operand"
)

// transpose turns squares of as many rows and columns as a vector has lanes.
func (t target) transpose() {
	t.kernel("transpose")
	side := t.bytes / 8
	dst, src, dstRow, srcRow := t.slice("dst"), t.slice("src"), t.scale(t.integer("dstRow"), 8), t.scale(t.integer("srcRow"), 8)
	columns := t.integer("columns")
	t.repeat("columns", t.JG, func() {
		from, corner, rows := t.load(src), t.load(dst), t.integer("rows")
		t.repeat("rows", t.JG, func() {
			square, to := t.square(each(side, func(int) vec {
				v := t.fetch(at(from, 0))
				t.ADDQ(srcRow, from)
				return v
			}), side), t.load(corner)
			for _, v := range square {
				t.VMOVUPS(v, at(to, 0))
				t.ADDQ(dstRow, to)
			}
			t.ADDQ(imm(t.bytes), corner)
			t.SUBQ(imm(side), rows)
		})
		t.ADDQ(imm(t.bytes), src)
		t.ADDQ(t.scale(t.load(dstRow), side), dst)
		t.SUBQ(imm(side), columns)
	})
	t.leave()
}

// toLanes likewise turns squares, of points and their values.
func (t target) toLanes() {
	t.kernel("toLanes")
	side := t.bytes / 8
	columns, x, n := t.slice("dst"), t.slice("src"), t.integer("n")
	stride, last := t.scale(t.integer("stride"), 8), t.integer("count")
	t.DECQ(last)
	t.IMULQ(stride, last)
	squares := func(width int) {
		fetch := t.partialFetcher(n)
		offset, to := t.zero(), t.load(columns)
		next := t.scale(t.load(stride), lanes) // the same columns of the next block
		t.ADDQ(x, next)
		t.countDown("square", t.load(imm(lanes/side)), func() {
			points := each(side, func(int) vec {
				point := t.load(offset)
				t.CMPQ(point, last)
				t.CMOVQGT(last, point)
				t.ADDQ(stride, offset)
				t.PREFETCHT1(indexed(next, point, 1))
				return fetch(indexed(x, point, 1))
			})
			stored := t.label("stored")
			for j, v := range t.square(points, width) {
				if j > 0 {
					t.CMPQ(n, imm(j))
					t.JLE(stored)
				}
				t.VMOVUPS(v, at(to, j*t.rowBytes()))
			}
			t.mark(stored)
			t.ADDQ(imm(t.bytes), to)
		})
	}
	t.repeat("columns", t.JG, func() {
		if t.bytes == zmm {
			t.CMPQ(n, imm(side/2))
			t.unless(t.JG, func() {
				squares(side / 2)
				t.leave()
			})
		}
		squares(side)
		t.ADDQ(imm(t.bytes), x)
		t.ADDQ(imm(side*t.rowBytes()), columns)
		t.SUBQ(imm(side), n)
	})
	t.leave()
}

// partialFetcher returns a function that loads the first n lanes of a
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

// square returns the first width columns of a square, by swapping numbers and
// then pairs of them. Half a square is first folded into half as many vectors.
func (t target) square(rows []vec, width int) []vec {
	if width < len(rows) {
		rows = each(width, func(i int) vec {
			first := i/2*4 + i%2
			t.VINSERTF64X4(operand.U8(1), rows[first+2].AsY(), rows[first], rows[first])
			return rows[first]
		})
	}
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
const atLeast, atMost, below = operand.U8(0x1d), operand.U8(0x12), operand.U8(0x11)

func (t target) expand() {
	t.kernel("expand")
	v, column, count := t.slice("v"), t.slice("columns"), t.length("all")
	c := t.record("placedVariable", t.slice("all"))
	t.MOVB(operand.U8(1), place(t.ReturnIndex(0)))
	t.countDown("variable", count, func() {
		lo, hi := t.splat(c.field("lo")), t.splat(c.field("hi"))
		t.within(t.rowBytes()/t.bytes, func(i int) (vec, op, op) { return t.fetch(at(column, i*t.bytes)), lo, hi })
		t.CMPB(c.field("log"), operand.U8(0))
		t.unless(t.JE, func() {
			t.passes(4, func(n int, shift func(gp) gp) {
				row := at(shift(t.load(column)), 0)
				x := t.fetchAll(row, n)
				t.apply(t.VSUBPD, c.field("pole"), x)
				t.storeAll(t.log(x), row)
			})
		})
		degree := t.load(c.field("degree"))
		t.TESTQ(degree, degree)
		t.unless(t.JZ, func() {
			t.passes(4, func(n int, shift func(gp) gp) {
				y := t.fetchAll(at(shift(t.load(column)), 0), n)
				t.apply(t.VSUBPD, c.field("centre"), y)
				t.apply(t.VMULPD, c.field("scale"), y)
				to := t.scale(t.load(c.field("slot")), t.rowBytes())
				t.ADDQ(v, to)
				r := t.slice("recurrences")
				t.LEAQ(indexed(r, t.load(c.field("recurrence")), t.size), r)
				t.recur(y, t.load(degree), shift(to), groupSize*t.rowBytes(), func() triple {
					alpha, beta, gamma := t.splat(at(r, 0)), t.splat(at(r, t.size)), t.splat(at(r, 2*t.size))
					return func(int) (vec, vec, vec) { return alpha, beta, gamma }
				}, func() { t.ADDQ(imm(3*t.size), r) })
			})
		})
		t.ADDQ(imm(t.rowBytes()), column)
		t.ADDQ(imm(c.size()), c.address)
	})
	t.leave()
}

// within makes the result false unless each of n vectors x lies in its [lo, hi].
func (t target) within(n int, vector func(i int) (x vec, lo, hi op)) {
	outside := func() { t.MOVB(operand.U8(0), place(t.ReturnIndex(0))) }
	var all op
	for i := range n {
		x, lo, hi := vector(i)
		if t.bytes == zmm {
			above, both := t.K(), t.K()
			t.VCMPPD(atLeast, lo, x, above)
			t.VCMPPD(atMost, hi, x, above, both)
			if i > 0 {
				t.KANDB(all, both, both)
			}
			all = both
			continue
		}
		above, both := t.vector(), t.vector()
		t.VCMPPD(atLeast, lo, x, above)
		t.VCMPPD(atMost, hi, x, both)
		t.VANDPD(above, both, both)
		if i > 0 {
			t.VANDPD(all, both, both)
		}
		all = both
	}
	if t.bytes == zmm {
		t.KORTESTB(all, all)
		t.unless(t.JCS, outside)
		return
	}
	signs := t.GP32()
	t.VMOVMSKPD(all, signs)
	t.CMPL(signs, operand.U8(15))
	t.unless(t.JE, outside)
}

// A triple gives α, β and γ for each vector of y.
type triple func(i int) (alpha, beta, gamma vec)

// recur stores the polynomials of y of each degree, stride bytes apart. It
// calls next for the triple of each, and then advance.
func (t target) recur(y []vec, degree, to gp, stride int, next func() triple, advance func()) {
	first := next()
	p := each(len(y), func(i int) vec {
		alpha, beta, _ := first(i)
		return t.affine(alpha, beta, y[i])
	})
	t.storeAll(p, at(to, 0))
	advance()
	t.DECQ(degree)
	t.unless(t.JZ, func() {
		behind := t.copies(t.number(1), len(y))
		// Each polynomial takes the registers of the one two before it, so two
		// steps bring their roles round.
		done := t.label("done")
		t.repeat("degree", t.JNZ, func() {
			for step := range 2 {
				r := next()
				for i := range y {
					alpha, beta, gamma := r(i)
					t.mul(gamma, behind[i])
					t.addProduct(t.affine(alpha, beta, y[i]), p[i], behind[i])
				}
				p, behind = behind, p
				t.ADDQ(imm(stride), to)
				t.storeAll(p, at(to, 0))
				advance()
				if t.DECQ(degree); step == 0 {
					t.JZ(done)
				}
			}
		})
		t.mark(done)
	})
}

func (t target) affine(alpha, beta, y vec) vec {
	v := t.fetch(y)
	t.horner(beta, alpha, v)
	return v
}
