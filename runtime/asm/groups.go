package main

import "github.com/mmcloughlin/avo/operand"

// The kernels for one point's coordinates have a group of them in their lanes.

// The vectors of a group's map, in order.
const (
	mapMin = iota
	mapMax
	mapCentre
	mapScale
	mapPole
	mapLog
	mapFields
)

// eachGroup runs body on each group of the expansion e.
func (t target) eachGroup(e record, body func(g record)) {
	g := t.record("group", t.load(e.field("groups")))
	t.countDown("group", t.load(e.length("groups")), func() {
		body(g)
		t.ADDQ(imm(g.size()), g.address)
	})
}

// triples returns the triple of a group at steps.
func (t target) triples(steps gp) triple {
	return func(i int) (alpha, beta, gamma vec) {
		vector := func(k int) vec { return t.fetch(at(steps, k*groupSize*t.size+i*t.bytes)) }
		return vector(0), vector(1), vector(2)
	}
}

func (t target) expandPoint() {
	t.kernel("expandPoint")
	w, stride, outside := t.wide(), groupSize*t.size, t.label("outside")
	v, values, left := t.slice("v"), t.slice("x"), t.length("x")
	e := t.record("expansion", t.integer("e"))
	maps, steps := t.load(e.field("maps")), t.load(e.field("steps"))
	field := func(k, i int) mem { return at(maps, 8*k*groupSize+i*t.bytes) }
	t.eachGroup(e, func(g record) {
		x := each(8*groupSize/t.bytes, func(int) vec {
			x := w.partialFetcher(left)(at(values, 0))
			t.ADDQ(imm(t.bytes), values)
			t.SUBQ(imm(t.bytes/8), left)
			return x
		})
		w.within(len(x), outside, func(i int) (vec, op, op) { return x[i], field(mapMin, i), field(mapMax, i) })
		t.CMPB(g.field("log"), operand.U8(0))
		t.unless(t.JE, func() {
			logs := w.log(each(len(x), func(i int) vec {
				distance := t.vector()
				t.VSUBPD(field(mapPole, i), x[i], distance)
				return distance
			}))
			for i := range x {
				w.replaceIfNegative(x[i], logs[i], w.fetch(field(mapLog, i)))
			}
		})
		degree := t.load(g.field("degree"))
		t.TESTQ(degree, degree)
		t.unless(t.JZ, func() {
			for i := range x {
				t.VSUBPD(field(mapCentre, i), x[i], x[i])
				w.mul(field(mapScale, i), x[i])
			}
			t.ADDQ(imm(stride), v)
			t.recur(t.narrowed(x), degree, v, stride, func() triple { return t.triples(steps) }, func() { t.ADDQ(imm(3*stride), steps) })
		})
		t.ADDQ(imm(8*mapFields*groupSize), maps)
	})
	t.verdict(outside)
}

// replaceIfNegative takes the lanes of v from other where signs is negative.
func (t target) replaceIfNegative(v, other, signs vec) {
	if t.bytes == ymm {
		t.VBLENDVPD(signs, other, v, v)
		return
	}
	mask := t.K()
	t.VPMOVQ2M(signs, mask)
	t.VMOVAPD(other, mask, v)
}

// contract follows p′_{k+1} = (α·y + β)·p′_k + α·p_k + γ·p′_{k−1}.
func (t target) contract() {
	t.kernel("contract")
	stride := groupSize * t.size
	n := stride / t.bytes
	byY, v, dv, slot := t.slice("byY"), t.slice("v"), t.slice("dv"), t.zero()
	e := t.record("expansion", t.integer("e"))
	steps := t.load(e.field("steps"))
	advance := func(slopes, sums []vec) {
		t.ADDQ(imm(3*stride), steps)
		t.ADDQ(imm(stride), slot)
		for i := range n {
			t.addProduct(indexed(dv, slot, 1).Offset(i*t.bytes), slopes[i], sums[i])
		}
	}
	t.eachGroup(e, func(g record) {
		sums, degree := t.zeros(n), t.load(g.field("degree"))
		t.TESTQ(degree, degree)
		t.unless(t.JZ, func() {
			slopes, behind, y := t.fetchAll(at(steps, 0), n), t.zeros(n), t.fetchAll(indexed(v, slot, 1).Offset(stride), n)
			for i := range n {
				pick(t, t.VSUBPD, t.VSUBPS)(at(steps, stride+i*t.bytes), y[i], y[i])
				pick(t, t.VDIVPD, t.VDIVPS)(slopes[i], y[i], y[i])
			}
			advance(slopes, sums)
			t.DECQ(degree)
			t.times("degree", degree, func() {
				for i := range n {
					alpha, beta, gamma := t.triples(steps)(i)
					t.mul(gamma, behind[i])
					t.addProduct(indexed(v, slot, 1).Offset(i*t.bytes), alpha, behind[i])
					t.step(t.affine(alpha, beta, y[i]), slopes[i], behind[i])
				}
				advance(slopes, sums)
			})
		})
		t.storeAll(sums, at(byY, 0))
		t.ADDQ(imm(stride), byY)
	})
	t.leave()
}

// step sets p to factor·p + behind, and behind to p.
func (t target) step(factor, p, behind vec) {
	t.horner(behind, p, factor)
	t.VMOVUPS(p, behind)
	t.VMOVUPS(factor, p)
}
