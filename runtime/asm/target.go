package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
)

// The bytes in a vector of AVX2 and of AVX-512.
const ymm, zmm = 32, 64

// A target is an instruction set and a precision.
type target struct {
	*file
	bytes int // of a vector
	size  int // of a number
}

// wide returns the same instruction set in float64.
func (t target) wide() target { return target{t.file, t.bytes, 8} }

func (t target) rowBytes() int { return lanes * t.size }

func (t target) set() string { return map[int]string{ymm: "AVX2", zmm: "AVX512"}[t.bytes] }

// kernel starts the target's form of a kernel.
func (t target) kernel(name string) { t.function(name+t.set(), t.stubs.add(name, t.set())) }

// sized starts a kernel that exists for each precision.
func (t target) sized(name string) { t.kernel(fmt.Sprint(name, 8*t.size)) }

// pick returns the instruction for the target's precision.
func pick[T any](t target, double, single T) T {
	if t.size == 8 {
		return double
	}
	return single
}

func (t target) vector() vec {
	if t.bytes == zmm {
		return t.ZMM()
	}
	return t.YMM()
}

// fetch returns a new register that holds a vector.
func (t target) fetch(from op) vec {
	v := t.vector()
	t.VMOVUPS(from, v)
	return v
}

// splat returns a new register with a number in each lane.
func (t target) splat(from op) vec {
	v := t.vector()
	pick(t, t.VBROADCASTSD, t.VBROADCASTSS)(from, v)
	return v
}

func (t target) zeros(n int) []vec {
	return each(n, func(int) vec {
		v := t.vector()
		t.VXORPS(v, v, v)
		return v
	})
}

// copies returns n registers with a number in each lane.
func (t target) copies(from op, n int) []vec {
	v := t.splat(from)
	return append(each(n-1, func(int) vec { return t.fetch(v) }), v)
}

// fetchAll loads n consecutive vectors, and storeAll stores some.
func (t target) fetchAll(from mem, n int) []vec {
	return each(n, func(i int) vec { return t.fetch(from.Offset(i * t.bytes)) })
}

func (t target) storeAll(vs []vec, to mem) {
	for i, v := range vs {
		t.VMOVUPS(v, to.Offset(i*t.bytes))
	}
}

func each[T any](n int, f func(i int) T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = f(i)
	}
	return all
}

// addProduct adds a·b to sum. Only a may be in memory, here and below.
func (t target) addProduct(a, b, sum op) { pick(t, t.VFMADD231PD, t.VFMADD231PS)(a, b, sum) }

// horner sets v to v·b + a.
func (t target) horner(a, b, v op) { pick(t, t.VFMADD213PD, t.VFMADD213PS)(a, b, v) }

func (t target) add(a, v op) { pick(t, t.VADDPD, t.VADDPS)(a, v, v) }
func (t target) mul(a, v op) { pick(t, t.VMULPD, t.VMULPS)(a, v, v) }

// apply sets each of vs to (v instruction the number at from).
func (t target) apply(instruction func(...op), from mem, vs []vec) {
	number := t.splat(from)
	for _, v := range vs {
		instruction(number, v, v)
	}
}

// doubles returns the lanes of v as float64: v itself, or its two halves.
func (t target) doubles(v vec) []func() vec {
	if t.size == 8 {
		return []func() vec{func() vec { return v }}
	}
	return []func() vec{
		func() vec {
			low := t.vector()
			t.VCVTPS2PD(t.half(v), low)
			return low
		},
		func() vec {
			if t.bytes == zmm {
				t.VEXTRACTF64X4(operand.U8(1), v, t.half(v))
			} else {
				t.VEXTRACTF128(operand.U8(1), v, t.half(v))
			}
			t.VCVTPS2PD(t.half(v), v)
			return v
		},
	}
}

func (t target) half(v vec) op {
	if t.bytes == zmm {
		return v.AsY()
	}
	return v.AsX()
}

// passes covers a row with as few runs of body as it can, each on n ≤ most
// vectors. Body gets a function that moves an address to the run's first lane.
func (t target) passes(most int, body func(n int, shift func(address gp) gp)) {
	n := min(most, t.rowBytes()/t.bytes)
	if n*t.bytes == t.rowBytes() {
		body(n, func(address gp) gp { return address })
		return
	}
	offset := t.zero()
	t.repeat("pass", t.JL, func() {
		body(n, func(address gp) gp {
			t.ADDQ(offset, address)
			return address
		})
		t.ADDQ(imm(n*t.bytes), offset)
		t.CMPQ(offset, imm(t.rowBytes()))
	})
}

// masks returns the address of a table for AVX2. The 8 bytes at offset 8·i are
// ones if i < 0 and else zeros, for −24 ≤ i < 24.
func (t target) masks() gp {
	const half = 24
	if t.maskTable == (mem{}) {
		t.maskTable = t.StaticGlobal("masks")
		t.DataAttributes(readOnly)
		for i := range 2 * half {
			t.AppendDatum(operand.I64(min(i/half-1, 0)))
		}
	}
	address := t.GP64()
	t.LEAQ(t.maskTable.Offset(8*half), address)
	return address
}

// lowBits returns a register whose lowest min(n, most) bits are set.
func (t target) lowBits(n op, most int) gp {
	count, bits := t.load(imm(most)), t.load(imm(-1))
	t.CMPQ(count, n)
	t.CMOVQGT(n, count)
	t.BZHIQ(count, bits, bits)
	return bits
}
