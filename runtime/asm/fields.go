package main

import "github.com/mmcloughlin/avo/operand"

// differences hands use the vectors of a − b, for as many numbers as the named
// argument has, and their places in it. The last few come singly, with wide false.
func (t target) differences(name string, ways int, use func(d op, own mem, way int, wide bool)) {
	a, b, own, offset := t.slice("a"), t.slice("b"), t.slice(name), t.zero()
	vectors, rest := t.length(name), t.length(name)
	t.SHRQ(operand.U8(t.bytes/ymm+1), vectors)
	t.ANDQ(imm(t.bytes/8-1), rest)
	t.unrolled("vector", vectors, ways, func(way int) {
		d := t.fetch(indexed(a, offset, 1).Offset(way * t.bytes))
		t.VSUBPD(indexed(b, offset, 1).Offset(way*t.bytes), d, d)
		use(d, indexed(own, offset, 1).Offset(way*t.bytes), way, true)
	}, func(n int) { t.ADDQ(imm(n*t.bytes), offset) })
	t.times("number", rest, func() {
		d := t.XMM()
		t.VMOVSD(indexed(a, offset, 1), d)
		t.VSUBSD(indexed(b, offset, 1), d, d)
		use(d, indexed(own, offset, 1), 0, false)
		t.ADDQ(imm(8), offset)
	})
}

func (t target) subtract() {
	t.kernel("subtract")
	t.differences("dst", 2, func(d op, own mem, _ int, wide bool) {
		if wide {
			t.VMOVUPD(d, own)
		} else {
			t.VMOVSD(d, own)
		}
	})
	t.leave()
}

func (t target) squares() {
	t.kernel("squares")
	sums, rest := t.zeros(4), t.XMM()
	t.VXORPS(rest, rest, rest)
	t.differences("weights", len(sums), func(d op, own mem, way int, wide bool) {
		if wide {
			t.mul(d, d)
			t.addProduct(own, d, sums[way])
		} else {
			t.VMULSD(d, d, d)
			t.VFMADD231SD(own, d, rest)
		}
	})
	lanes := t.AllocLocal(t.bytes)
	t.VMOVUPD(t.total(sums), lanes)
	for offset := 0; offset < t.bytes; offset += 8 {
		t.VADDSD(lanes.Offset(offset), rest, rest)
	}
	t.VMOVSD(rest, place(t.ReturnIndex(0)))
	t.leave()
}
