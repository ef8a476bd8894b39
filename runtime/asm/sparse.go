package main

import "github.com/mmcloughlin/avo/operand"

func (t target) products() {
	t.sized("products")
	dst, v, pairs, count := t.slice("dst"), t.slice("v"), t.slice("pairs"), t.length("pairs")
	t.SHRQ(operand.U8(1), count)
	t.times("product", count, func() {
		a, b := t.index(at(pairs, 0), t.rowBytes()), t.index(at(pairs, 4), t.rowBytes())
		for i := 0; i < t.rowBytes(); i += t.bytes {
			x := t.fetch(indexed(v, a, 1).Offset(i))
			t.mul(indexed(v, b, 1).Offset(i), x)
			t.VMOVUPS(x, at(dst, i))
		}
		t.ADDQ(imm(8), pairs)
		t.ADDQ(imm(t.rowBytes()), dst)
	})
	t.leave()
}

// pair reads two slots' numbers with one load, and returns the first's value and the second's place.
func (t target) pair(v gp, slots mem) (vec, mem) {
	first, second, x := t.GP64(), t.load(slots), t.XMM()
	t.MOVL(second.As32(), first.As32())
	t.SHRQ(operand.U8(32), second)
	t.VMOVSD(indexed(v, first, 8), x)
	return x, indexed(v, second, 8)
}

func (t target) productsPoint() {
	t.kernel("productsPoint")
	dst, v, pairs, count := t.slice("dst"), t.slice("v"), t.slice("pairs"), t.length("pairs")
	t.SHRQ(operand.U8(1), count)
	t.unrolled("product", count, 4, func(way int) {
		x, y := t.pair(v, at(pairs, 8*way))
		t.VMULSD(y, x, x)
		t.VMOVSD(x, at(dst, way*t.size))
	}, func(n int) {
		t.ADDQ(imm(8*n), pairs)
		t.ADDQ(imm(t.size*n), dst)
	})
	t.RET()
}

func (t target) sums() {
	t.kernel("sums")
	dst, v, counts, pairs := t.slice("dst"), t.slice("v"), t.slice("counts"), t.slice("pairs")
	t.times("sum", t.length("counts"), func() {
		sums := t.zeros(t.rowBytes() / t.bytes)
		t.times("product", t.index(at(counts, 0), 1), func() {
			a, b := t.index(at(pairs, 0), t.rowBytes()), t.index(at(pairs, 4), t.rowBytes())
			for i, sum := range sums {
				t.addProduct(indexed(v, b, 1).Offset(i*t.bytes), t.fetch(indexed(v, a, 1).Offset(i*t.bytes)), sum)
			}
			t.ADDQ(imm(8), pairs)
		})
		t.storeAll(sums, at(dst, 0))
		t.ADDQ(imm(4), counts)
		t.ADDQ(imm(t.rowBytes()), dst)
	})
	t.leave()
}

// sumsPoint takes the commonest counts without a loop, and long sums four products at a time.
func (t target) sumsPoint() {
	t.kernel("sumsPoint")
	dst, v, counts, pairs := t.slice("dst"), t.slice("v"), t.slice("counts"), t.slice("pairs")
	addProduct := func(k int, sum vec) {
		x, y := t.pair(v, at(pairs, 8*k))
		t.VFMADD231SD(y, x, sum)
	}
	left, top, done := t.length("counts"), t.label("sum"), t.label("done")
	finish := func(sum vec) {
		t.VMOVSD(sum, at(dst, 0))
		t.ADDQ(imm(4), counts)
		t.ADDQ(imm(8), dst)
		t.DECQ(left)
		t.JNZ(top)
		t.JMP(done)
	}
	t.mark(top)
	count := t.index(at(counts, 0), 1)
	for n := 1; n <= 3; n++ {
		t.CMPQ(count, imm(n))
		t.unless(t.JNE, func() {
			sum, y := t.pair(v, at(pairs, 0))
			t.VMULSD(y, sum, sum)
			for k := 1; k < n; k++ {
				addProduct(k, sum)
			}
			t.ADDQ(imm(8*n), pairs)
			finish(sum)
		})
	}
	sums := each(4, func(int) vec {
		x := t.XMM()
		t.VXORPS(x, x, x)
		return x
	})
	t.unrolled("product", count, len(sums), func(way int) { addProduct(way, sums[way]) }, func(n int) { t.ADDQ(imm(8*n), pairs) })
	finish(t.total(sums))
	t.mark(done)
	t.RET()
}

// total adds up a power of two of vectors, in pairs.
func (t target) total(vs []vec) vec {
	if len(vs) == 1 {
		return vs[0]
	}
	a, b := t.total(vs[:len(vs)/2]), t.total(vs[len(vs)/2:])
	t.add(b, a)
	return a
}

// eachRow computes n vectors of each row of the argument m, from the slots at
// v, and hands them to use with the row's number.
func (t target) eachRow(v gp, n int, use func(sums []vec, row gp)) {
	m := t.record("sparseRows", t.integer("m"))
	counts, starts, bias := t.load(m.field("counts")), t.load(m.field("starts")), t.load(m.field("bias"))
	values, row := t.load(m.field("values")), t.zero()
	top, done := t.label("row"), t.label("done")
	t.mark(top)
	sums := t.copies(indexed(bias, row, t.size), n)
	columns := t.index(indexed(starts, row, 4), 4)
	t.ADDQ(m.field("columns"), columns)
	count := t.index(indexed(counts, row, 4), 1)
	entries := func(sets ...[]vec) {
		for k, set := range sets {
			slot, weight := t.index(at(columns, 4*k), t.rowBytes()), t.splat(at(values, k*t.size))
			t.ADDQ(v, slot)
			for i, sum := range set {
				t.addProduct(at(slot, i*t.bytes), weight, sum)
			}
		}
		t.ADDQ(imm(4*len(sets)), columns)
		t.ADDQ(imm(t.size*len(sets)), values)
	}
	finish := func() {
		use(sums, row)
		t.INCQ(row)
		t.CMPQ(row, m.length("counts"))
		t.JL(top)
		t.JMP(done)
	}
	// Most of a network's rows have two entries, and take no branch.
	t.CMPQ(count, imm(2))
	t.unless(t.JNE, func() {
		entries(sums, sums)
		finish()
	})
	// Eight sums keep the multipliers busy, so a long row takes a second set.
	if n < 8 {
		t.CMPQ(count, imm(6))
		t.unless(t.JL, func() {
			others := t.zeros(n)
			t.repeat("pair", t.JGE, func() {
				entries(sums, others)
				t.SUBQ(imm(2), count)
				t.CMPQ(count, imm(2))
			})
			for i, other := range others {
				t.add(other, sums[i])
			}
		})
	}
	t.times("entry", count, func() { entries(sums) })
	finish()
	t.mark(done)
}

func (t target) sparse() {
	t.sized("sparse")
	floor, dst := t.splat(place(t.Param("floor"))), t.slice("dst")
	t.eachRow(t.slice("v"), t.rowBytes()/t.bytes, func(sums []vec, _ gp) {
		t.floored(sums, floor, at(dst, 0))
		t.ADDQ(imm(t.rowBytes()), dst)
	})
	t.leave()
}

// floored stores each max(v, floor), and keeps a NaN.
func (t target) floored(vs []vec, floor vec, to mem) {
	for _, v := range vs {
		pick(t, t.VMAXPD, t.VMAXPS)(v, floor, v)
	}
	t.storeAll(vs, to)
}

func (t target) bilinear() {
	t.kernel("bilinear")
	t.passes(4, func(n int, shift func(gp) gp) {
		v, partners := shift(t.slice("v")), t.slice("partners")
		totals := t.fetchAll(at(shift(t.integer("start")), 0), n)
		t.eachRow(v, n, func(sums []vec, row gp) {
			slot := t.index(indexed(partners, row, 4), t.rowBytes())
			t.ADDQ(v, slot)
			for i, total := range totals {
				t.addProduct(at(slot, i*t.bytes), sums[i], total)
			}
		})
		t.storeAll(totals, at(shift(t.integer("sum")), 0))
	})
	t.leave()
}

// eachPanel runs body on each panel of the argument m. Body moves on from the
// panel's columns and values.
func (t target) eachPanel(body func(count mem, columns, values gp)) {
	m := t.record("panels", t.integer("m"))
	counts, columns, values := t.load(m.field("counts")), t.load(m.field("columns")), t.load(m.field("values"))
	t.countDown("panel", t.load(m.length("counts")), func() {
		body(at(counts, 0), columns, values)
		t.ADDQ(imm(4), counts)
	})
}

// panel works on two vectors of as many rows as the registers hold.
func (t target) panel() {
	t.sized("panel")
	height, step := t.bytes/8, panelRows*t.size
	floor, dst := t.splat(place(t.Param("floor"))), t.slice("dst")
	t.eachPanel(func(count mem, columns, values gp) {
		t.passes(2, func(n int, shift func(gp) gp) {
			v, to := shift(t.slice("v")), shift(t.load(dst))
			for top := 0; top < panelRows; top += height {
				column, value := t.load(columns), t.load(values)
				sums := each(height, func(i int) []vec { return t.copies(at(value, (top+i)*t.size), n) })
				t.times("column", t.index(count, 1), func() {
					t.ADDQ(imm(step), value)
					x := t.fetchAll(indexed(v, t.index(at(column, 0), t.rowBytes()), 1), n)
					for i, row := range sums {
						weight := t.splat(at(value, (top+i)*t.size))
						for j, sum := range row {
							t.addProduct(x[j], weight, sum)
						}
					}
					t.ADDQ(imm(4), column)
				})
				for i, row := range sums {
					t.floored(row, floor, at(to, (top+i)*t.rowBytes()))
				}
			}
		})
		n := t.index(count, 1)
		t.LEAQ(indexed(columns, n, 4), columns)
		t.LEAQ(indexed(values, t.scale(n, step), 1).Offset(step), values)
		t.ADDQ(imm(panelRows*t.rowBytes()), dst)
	})
	t.leave()
}

// panelPoint has a panel's rows in its lanes.
func (t target) panelPoint() {
	t.sized("panelPoint")
	const ways = 4
	step := panelRows * t.size
	floor, dst, v := t.splat(place(t.Param("floor"))), t.slice("dst"), t.slice("v")
	t.eachPanel(func(count mem, columns, values gp) {
		sums := each(step/t.bytes, func(i int) []vec { return append(t.zeros(ways-1), t.fetch(at(values, i*t.bytes))) })
		t.ADDQ(imm(step), values)
		t.unrolled("column", t.index(count, 1), ways, func(way int) {
			x := t.splat(indexed(v, t.index(at(columns, 4*way), 1), t.size))
			for i := range sums {
				t.addProduct(at(values, way*step+i*t.bytes), x, sums[i][way])
			}
		}, func(n int) {
			t.ADDQ(imm(4*n), columns)
			t.ADDQ(imm(step*n), values)
		})
		t.floored(each(len(sums), func(i int) vec { return t.total(sums[i]) }), floor, at(dst, 0))
		t.ADDQ(imm(step), dst)
	})
	t.leave()
}
