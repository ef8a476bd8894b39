package main

import "github.com/mmcloughlin/avo/operand"

// The kernels for one point's variables have a group of them in their lanes.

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
	stride := groupSize * t.size
	t.MOVB(operand.U8(1), place(t.ReturnIndex(0)))
	v, y, values, left := t.slice("v"), t.slice("y"), t.slice("x"), t.length("x")
	e := t.record("expansion", t.integer("e"))
	maps, steps := t.load(e.field("maps")), t.load(e.field("steps"))
	field := func(k, i int) mem { return at(maps, 8*k*groupSize+i*t.bytes) }
	t.eachGroup(e, func(g record) {
		x := each(8*groupSize/t.bytes, func(int) vec {
			x := t.partialFetcher(left)(at(values, 0))
			t.ADDQ(imm(t.bytes), values)
			t.SUBQ(imm(t.bytes/8), left)
			return x
		})
		t.within(len(x), func(i int) (vec, op, op) { return x[i], field(mapMin, i), field(mapMax, i) })
		t.CMPB(g.field("log"), operand.U8(0))
		t.unless(t.JE, func() {
			logs := t.log(each(len(x), func(i int) vec {
				distance := t.vector()
				t.VSUBPD(field(mapPole, i), x[i], distance)
				return distance
			}))
			for i := range x {
				t.replaceIfNegative(x[i], logs[i], t.fetch(field(mapLog, i)))
			}
		})
		for i := range x {
			t.VSUBPD(field(mapCentre, i), x[i], x[i])
			t.mul(field(mapScale, i), x[i])
		}
		t.TESTQ(y, y)
		t.unless(t.JZ, func() {
			t.storeAll(x, at(y, 0))
			t.ADDQ(imm(stride), y)
		})
		degree := t.load(g.field("degree"))
		t.TESTQ(degree, degree)
		t.unless(t.JZ, func() {
			t.recur(x, degree, v, stride, func() triple { return t.triples(steps) }, func() { t.ADDQ(imm(3*stride), steps) })
			t.ADDQ(imm(stride), v)
		})
		t.ADDQ(imm(8*mapFields*groupSize), maps)
	})
	t.leave()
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

func (t target) derivePoint() {
	t.kernel("derivePoint")
	stride := groupSize * t.size
	n := stride / t.bytes
	v, lower, y, order := t.slice("v"), t.slice("lower"), t.slice("y"), t.splat(place(t.Param("order")))
	e := t.record("expansion", t.integer("e"))
	steps := t.load(e.field("steps"))
	t.eachGroup(e, func(g record) {
		p, behind, below := t.zeros(n), t.zeros(n), t.copies(place(t.Param("constant")), n)
		t.times("degree", t.load(g.field("degree")), func() {
			for i := range n {
				alpha, beta, gamma := t.triples(steps)(i)
				t.mul(order, below[i])
				t.mul(alpha, below[i])
				t.horner(below[i], gamma, behind[i])
				t.addProduct(at(y, i*t.bytes), alpha, beta)
				t.step(beta, p[i], behind[i])
				t.VMOVUPS(at(lower, i*t.bytes), below[i])
			}
			t.storeAll(p, at(v, 0))
			t.ADDQ(imm(3*stride), steps)
			t.ADDQ(imm(stride), lower)
			t.ADDQ(imm(stride), v)
		})
		t.ADDQ(imm(stride), y)
	})
	t.leave()
}

// step sets p to factor·p + behind, and behind to p.
func (t target) step(factor, p, behind vec) {
	t.horner(behind, p, factor)
	t.VMOVUPS(p, behind)
	t.VMOVUPS(factor, p)
}
