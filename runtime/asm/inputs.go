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
			for j, v := range t.square(points, width) {
				t.VMOVUPS(v, at(to, j*t.rowBytes()))
			}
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
const atLeast, atMost = operand.U8(0x1d), operand.U8(0x12)

func (t target) expand() {
	t.kernel("expand")
	w := t.wide()
	v, column, count := t.slice("v"), t.slice("columns"), t.length("all")
	c := t.record("Coordinate", t.slice("all"))
	outside := t.label("outside")
	t.countDown("coordinate", count, func() {
		lo, hi := w.splat(c.field("Min")), w.splat(c.field("Max"))
		w.within(w.rowBytes()/w.bytes, outside, func(i int) (vec, op, op) { return w.fetch(at(column, i*w.bytes)), lo, hi })
		t.CMPB(c.field("Log"), operand.U8(0))
		t.unless(t.JE, func() {
			w.passes(4, func(n int, shift func(gp) gp) {
				row := at(shift(t.load(column)), 0)
				x := w.fetchAll(row, n)
				w.apply(t.VSUBPD, c.field("Pole"), x)
				w.storeAll(w.log(x), row)
			})
		})
		degree := t.load(c.field("Degree"))
		t.TESTQ(degree, degree)
		t.unless(t.JZ, func() {
			t.passes(4, func(n int, shift func(gp) gp) {
				y := w.fetchAll(at(shift(t.load(column)), 0), n*8/t.size)
				w.apply(t.VSUBPD, c.field("Centre"), y)
				w.apply(t.VMULPD, c.field("Scale"), y)
				to := t.scale(t.load(c.field("Slot")), t.rowBytes())
				t.ADDQ(v, to)
				r := t.slice("recurrences")
				t.LEAQ(indexed(r, t.load(c.field("Recurrence")), t.size), r)
				t.recur(t.narrowed(y), t.load(degree), shift(to), groupSize*t.rowBytes(), func() triple {
					alpha, beta, gamma := t.splat(at(r, 0)), t.splat(at(r, t.size)), t.splat(at(r, 2*t.size))
					return func(int) (vec, vec, vec) { return alpha, beta, gamma }
				}, func() { t.ADDQ(imm(3*t.size), r) })
			})
		})
		t.ADDQ(imm(w.rowBytes()), column)
		t.ADDQ(imm(c.size()), c.address)
	})
	t.verdict(outside)
}

// verdict returns true, or false from the label.
func (t target) verdict(outside operand.LabelRef) {
	t.MOVB(operand.U8(1), place(t.ReturnIndex(0)))
	t.leave()
	t.mark(outside)
	t.MOVB(operand.U8(0), place(t.ReturnIndex(0)))
	t.leave()
}

// within jumps to outside unless each of n vectors x lies in its [lo, hi].
func (t target) within(n int, outside operand.LabelRef, vector func(i int) (x vec, lo, hi op)) {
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
		t.JCC(outside)
		return
	}
	signs := t.GP32()
	t.VMOVMSKPD(all, signs)
	t.CMPL(signs, operand.U8(15))
	t.JNE(outside)
}

// narrowed returns vectors of float64 in the target's precision.
func (t target) narrowed(y []vec) []vec {
	if t.size == 8 {
		return y
	}
	return each(len(y)/2, func(i int) vec {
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
		behind := t.copies(pick(t, t.number, t.singles)(1), len(y))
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
