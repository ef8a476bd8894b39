package main

import "github.com/mmcloughlin/avo/operand"

func (t target) squares() {
	t.kernel("squares")
	sums, rest := t.zeros(4), t.XMM()
	t.VXORPS(rest, rest, rest)
	a, b, weights, offset := t.slice("a"), t.slice("b"), t.slice("weights"), t.zero()
	vectors, numbers := t.length("weights"), t.length("weights")
	t.SHRQ(operand.U8(t.bytes/ymm+1), vectors)
	t.ANDQ(imm(t.bytes/8-1), numbers)
	t.unrolled("vector", vectors, len(sums), func(way int) {
		d := t.fetch(indexed(a, offset, 1).Offset(way * t.bytes))
		t.VSUBPD(indexed(b, offset, 1).Offset(way*t.bytes), d, d)
		t.mul(d, d)
		t.addProduct(indexed(weights, offset, 1).Offset(way*t.bytes), d, sums[way])
	}, func(n int) { t.ADDQ(imm(n*t.bytes), offset) })
	t.times("number", numbers, func() {
		d := t.XMM()
		t.VMOVSD(indexed(a, offset, 1), d)
		t.VSUBSD(indexed(b, offset, 1), d, d)
		t.VMULSD(d, d, d)
		t.VFMADD231SD(indexed(weights, offset, 1), d, rest)
		t.ADDQ(imm(8), offset)
	})
	lanes := t.AllocLocal(t.bytes)
	t.VMOVUPD(t.total(sums), lanes)
	for offset := 0; offset < t.bytes; offset += 8 {
		t.VADDSD(lanes.Offset(offset), rest, rest)
	}
	t.VMOVSD(rest, place(t.ReturnIndex(0)))
	t.leave()
}

func (t target) narrow() {
	t.kernel("narrow")
	dst, src, largest, rows := t.slice("dst"), t.slice("src"), t.integer("largest"), t.length("dst")
	scale, magnitude := t.splat(place(t.Param("scale"))), t.splat(t.bits(1<<63-1))
	most := t.fetchAll(at(largest, 0), t.rowBytes()/t.bytes)
	t.SHRQ(operand.U8(shift(lanes)), rows)
	t.times("row", rows, func() {
		for i := range most {
			x, size := t.fetch(at(src, i*t.bytes)), t.vector()
			t.VANDPD(magnitude, x, size)
			t.VMAXPD(most[i], size, most[i])
			t.mul(scale, x)
			if t.bytes == zmm {
				t.VCVTPD2PS(x, t.half(x))
			} else {
				t.VCVTPD2PSY(x, t.half(x))
			}
			t.VMOVUPS(t.half(x), at(dst, i*t.bytes/2))
		}
		t.ADDQ(imm(t.rowBytes()), src)
		t.ADDQ(imm(t.rowBytes()/2), dst)
	})
	t.storeAll(most, at(largest, 0))
	t.leave()
}

func (t target) widen() {
	t.kernel("widen")
	dst, sums, bias, gain := t.slice("dst"), t.slice("sums"), t.slice("bias"), t.splat(place(t.Param("gain")))
	t.times("row", t.length("bias"), func() {
		b := t.splat(at(bias, 0))
		for i := 0; i < t.rowBytes(); i += t.bytes {
			x := t.vector()
			t.VCVTPS2PD(at(sums, i/2), x)
			t.horner(b, gain, x)
			t.VMOVUPS(x, at(dst, i))
		}
		t.ADDQ(imm(8), bias)
		t.ADDQ(imm(t.rowBytes()/2), sums)
		t.ADDQ(imm(t.rowBytes()), dst)
	})
	t.leave()
}
