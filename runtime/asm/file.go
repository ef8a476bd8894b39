package main

import (
	"fmt"
	"go/types"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type (
	mem = operand.Mem
	op  = operand.Op
	gp  = reg.GPVirtual
	vec = reg.VecVirtual
)

// These are the runtime's.
const lanes, panelRows, groupSize = 32, 8, 8

const readOnly = attr.RODATA | attr.NOPTR

// A file is an assembly file being written.
type file struct {
	*build.Context
	*stubs
	constants map[uint64]mem
	maskTable mem
	labels    int
}

func (f *file) function(name string, signature *gotypes.Signature) {
	f.Function(name)
	f.Attributes(attr.NOSPLIT)
	f.Signature(signature)
	f.labels = 0
}

func (f *file) leave() {
	f.VZEROUPPER()
	f.RET()
}

// integer loads an integer or pointer argument.
func (f *file) integer(name string) gp { return f.Load(f.Param(name), f.GP64()).(gp) }

// slice loads the address of a slice argument, and length its length.
func (f *file) slice(name string) gp  { return f.Load(f.Param(name).Base(), f.GP64()).(gp) }
func (f *file) length(name string) gp { return f.Load(f.Param(name).Len(), f.GP64()).(gp) }

// place returns where an argument or a result lies.
func place(c gotypes.Component) mem {
	basic, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

// load returns a new register that holds an integer.
func (f *file) load(from op) gp {
	r := f.GP64()
	f.MOVQ(from, r)
	return r
}

func (f *file) zero() gp {
	r := f.GP64()
	f.XORL(r.As32(), r.As32())
	return r
}

// index loads an int32 and multiplies it by a power of two.
func (f *file) index(from mem, times int) gp {
	r := f.GP64()
	f.MOVL(from, r.As32())
	f.scale(r, times)
	return r
}

// scale multiplies r by a power of two, and returns it.
func (f *file) scale(r gp, times int) gp {
	if times > 1 {
		f.SHLQ(operand.U8(math.Log2(float64(times))), r)
	}
	return r
}

func at(base gp, offset int) mem { return mem{Base: base, Disp: offset} }

func indexed(base, index gp, scale int) mem {
	return mem{Base: base, Index: index, Scale: uint8(scale)}
}

func imm(n int) op { return operand.I32(n) }

// A record is a struct of the runtime at some address.
type record struct {
	address gp
	fields  *types.Struct
}

var sizes = types.SizesFor("gc", "amd64")

func (f *file) record(name string, address gp) record { return newRecord(f.pkg, name, address) }

// newRecord returns the named struct, whose layout is the same for each
// precision and for both architectures.
func newRecord(pkg *types.Package, name string, address gp) record {
	t := pkg.Scope().Lookup(name).Type().(*types.Named)
	if t.TypeParams() == nil {
		return record{address, t.Underlying().(*types.Struct)}
	}
	instance, err := types.Instantiate(nil, t, []types.Type{types.Typ[types.Float64]}, true)
	if err != nil {
		panic(err)
	}
	return record{address, instance.Underlying().(*types.Struct)}
}

func (r record) size() int { return int(sizes.Sizeof(r.fields)) }

// field returns the place of a field or, for a slice, of its address.
func (r record) field(name string) mem {
	var before []*types.Var
	for v := range r.fields.Fields() {
		if before = append(before, v); v.Name() == name {
			return at(r.address, int(sizes.Offsetsof(before)[len(before)-1]))
		}
	}
	panic("no field " + name)
}

func (r record) length(name string) mem { return r.field(name).Offset(8) }

// bits returns the place of a constant, and number that of a float64.
func (f *file) bits(v uint64) mem {
	if _, ok := f.constants[v]; !ok {
		f.constants[v] = f.ConstData(fmt.Sprint("constant", len(f.constants)), operand.U64(v))
	}
	return f.constants[v]
}

func (f *file) number(v float64) mem { return f.bits(math.Float64bits(v)) }

// label returns a new label.
func (f *file) label(name string) operand.LabelRef {
	f.labels++
	return operand.LabelRef(fmt.Sprint(name, f.labels))
}

func (f *file) mark(l operand.LabelRef) { f.Label(string(l)) }

// unless runs body unless the jump is taken.
func (f *file) unless(jump func(op), body func()) {
	skip := f.label("skip")
	jump(skip)
	body()
	f.mark(skip)
}

// repeat runs body, which ends with a comparison, for as long as the jump is taken.
func (f *file) repeat(name string, jump func(op), body func()) {
	top := f.label(name)
	f.mark(top)
	body()
	jump(top)
}

// countDown runs body count times, which is at least once.
func (f *file) countDown(name string, count op, body func()) {
	f.repeat(name, f.JNZ, func() {
		body()
		f.DECQ(count)
	})
}

// times is countDown for a count that may be 0.
func (f *file) times(name string, count gp, body func()) {
	f.TESTQ(count, count)
	f.unless(f.JZ, func() { f.countDown(name, count, body) })
}

// unrolled runs body count times in all: in groups of ways, and then singly.
// After each group it calls advance.
func (f *file) unrolled(name string, count gp, ways int, body func(way int), advance func(n int)) {
	f.SUBQ(imm(ways), count)
	f.unless(f.JL, func() {
		f.repeat(name, f.JGE, func() {
			for way := range ways {
				body(way)
			}
			advance(ways)
			f.SUBQ(imm(ways), count)
		})
	})
	f.ADDQ(imm(ways), count)
	f.unless(f.JZ, func() {
		f.countDown(name, count, func() {
			body(0)
			advance(1)
		})
	})
}

// features writes the two instructions that describe the processor.
func (f *file) features() {
	f.function("cpuid", parseSignature("func(leaf uint32) (a, b, c uint32)"))
	f.Load(f.Param("leaf"), reg.EAX)
	f.XORL(reg.ECX, reg.ECX)
	f.CPUID()
	for i, r := range []reg.Register{reg.EAX, reg.EBX, reg.ECX} {
		f.Store(r, f.ReturnIndex(i))
	}
	f.RET()

	f.function("xgetbv", parseSignature("func() uint32"))
	f.XORL(reg.ECX, reg.ECX)
	f.XGETBV()
	f.Store(reg.EAX, f.ReturnIndex(0))
	f.RET()
}

func parseSignature(text string) *gotypes.Signature {
	signature, err := gotypes.ParseSignature(text)
	if err != nil {
		panic(err)
	}
	return signature
}
