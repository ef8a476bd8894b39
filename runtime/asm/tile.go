package main

import "github.com/mmcloughlin/avo/operand"

// tileVectors is the width of a tile. Its height is as many rows as leave
// registers for a row of B and a number of A.
const tileVectors = 3

// A tiler writes the dense product. What changes only between tiles is kept in
// memory.
type tiler struct {
	target
	args             record
	a, c, base, rows mem // of the next tile, and the rows left in its strip
	b, column        mem // of the strip
	ahead            gp  // the next line of B to prefetch
	masks            []op
	maskTable        mem
}

func (t target) tile() {
	t.sized("tile")
	width := tileVectors * t.bytes / t.size
	k := tiler{target: t}
	for _, local := range []*mem{&k.a, &k.c, &k.base, &k.rows, &k.b, &k.column, &k.maskTable} {
		*local = t.AllocLocal(8)
	}
	if t.bytes == ymm {
		t.MOVQ(t.masks(), k.maskTable)
	}
	k.args = t.record("tiling", t.integer("t"))
	t.MOVQ(t.load(k.args.field("b")), k.b)
	t.MOVQ(imm(0), k.column)
	t.repeat("strip", t.JL, func() {
		k.startStrip(width)
		for height := t.bytes / 8; height > 0; height /= 2 {
			t.CMPQ(k.rows, imm(height))
			t.unless(t.JL, func() {
				t.repeat("tile", t.JGE, func() {
					k.store(k.sums(height))
					t.SUBQ(imm(height), k.rows)
					t.CMPQ(k.rows, imm(height))
				})
			})
		}
		t.ADDQ(k.stride("bStrip", t.size), k.b)
		t.ADDQ(imm(width), k.column)
		t.CMPQ(t.load(k.column), k.args.field("columns"))
	})
	t.leave()
}

// stride loads a stride in bytes.
func (k *tiler) stride(name string, size int) gp { return k.scale(k.load(k.args.field(name)), size) }

// left returns the number of columns from the strip's first on.
func (k *tiler) left() gp {
	left := k.load(k.args.field("columns"))
	k.SUBQ(k.column, left)
	return left
}

func (k *tiler) startStrip(width int) {
	offset := k.scale(k.load(k.column), 8)
	for _, matrix := range []struct {
		name string
		tile mem
	}{{"c", k.c}, {"base", k.base}} {
		address := k.load(k.args.field(matrix.name))
		k.ADDQ(offset, address)
		k.MOVQ(address, matrix.tile)
	}
	k.MOVQ(k.load(k.args.field("a")), k.a)
	k.MOVQ(k.load(k.args.field("rows")), k.rows)
	k.ahead = k.stride("bStrip", k.size)
	k.ADDQ(k.b, k.ahead)
	if k.bytes == zmm {
		bits := k.lowBits(k.left(), width)
		k.masks = each(width/8, func(int) op {
			mask := k.K()
			k.KMOVB(bits.As32(), mask)
			k.SHRQ(operand.U8(8), bits)
			return mask
		})
	}
}

// sums returns the rows of a tile of A·B, and moves on in A.
func (k *tiler) sums(height int) [][]vec {
	if height >= 4 {
		c, stride := k.load(k.c), k.stride("cRow", 8)
		k.countDown("prefetch", k.load(imm(height)), func() {
			for offset := 0; offset <= tileVectors*k.bytes*8/k.size; offset += 64 {
				k.PREFETCHT0(at(c, offset))
			}
			k.ADDQ(stride, c)
		})
	}
	b, bRow := k.load(k.b), k.stride("bRow", k.size)
	aRow, aColumn := k.stride("aRow", k.size), k.stride("aColumn", k.size)
	// Rows 0 to 3 of A are reached from the first address, and the rest from the second.
	a, threeRows := []gp{k.load(k.a)}, k.GP64()
	if height >= 4 {
		k.LEAQ(indexed(aRow, aRow, 2), threeRows)
	}
	if height > 4 {
		a = append(a, k.GP64())
		k.LEAQ(indexed(a[0], aRow, 4), a[1])
	}
	k.ADDQ(k.scale(k.load(aRow), height), k.a)

	// A single row keeps several sums, so as not to wait for each in turn.
	ways := 1
	if height == 1 {
		ways = 2 * zmm / k.bytes
	}
	sums := each(ways*height, func(int) []vec { return k.zeros(tileVectors) })
	step := func(way int) {
		x := k.fetchAll(at(b, 0), tileVectors)
		for i := range height {
			from := a[i/4]
			weight := k.splat([]mem{at(from, 0), indexed(from, aRow, 1), indexed(from, aRow, 2), indexed(from, threeRows, 1)}[i%4])
			for j, sum := range sums[way*height+i] {
				k.addProduct(x[j], weight, sum)
			}
		}
		if height == 8 {
			k.PREFETCHT1(at(k.ahead, 0))
			k.ADDQ(imm(64), k.ahead)
		}
		k.ADDQ(bRow, b)
		for _, address := range a {
			k.ADDQ(aColumn, address)
		}
	}
	depth := k.load(k.args.field("depth"))
	if ways == 1 {
		k.countDown("depth", depth, func() { step(0) })
		return sums
	}
	k.unrolled("depth", depth, ways, step, func(int) {})
	return [][]vec{each(tileVectors, func(j int) vec { return k.total(each(ways, func(way int) vec { return sums[way][j] })) })}
}

// store writes a tile to C, and moves on in C and Base.
func (k *tiler) store(sums [][]vec) {
	c, cRow, base, baseRow := k.load(k.c), k.stride("cRow", 8), k.load(k.base), k.stride("baseRow", 8)
	gain := k.wide().splat(k.args.field("gain"))
	write := func(fetch func(from mem, j int) op, put func(v vec, to mem, j int)) {
		for _, row := range sums {
			j := 0
			for _, sum := range row {
				for _, double := range k.doubles(sum) {
					v := double()
					k.wide().horner(fetch(at(base, j*k.bytes), j), gain, v)
					put(v, at(c, j*k.bytes), j)
					j++
				}
			}
			k.ADDQ(cRow, c)
			k.ADDQ(baseRow, base)
		}
	}
	if k.bytes == zmm {
		write(func(from mem, j int) op {
			v := k.vector()
			k.VMOVUPD_Z(from, k.masks[j], v)
			return v
		}, func(v vec, to mem, j int) { k.VMOVUPD(v, k.masks[j], to) })
	} else {
		// AVX2's masked stores are slow on some processors, so only the last strip uses them.
		left, done := k.left(), k.label("stored")
		k.CMPQ(left, imm(tileVectors*k.bytes/k.size))
		k.unless(k.JL, func() {
			write(func(from mem, _ int) op { return from }, func(v vec, to mem, _ int) { k.VMOVUPD(v, to) })
			k.JMP(done)
		})
		masks := k.load(k.maskTable)
		k.SUBQ(k.scale(left, 8), masks)
		var mask vec
		write(func(from mem, j int) op {
			v := k.vector()
			mask = k.fetch(at(masks, j*k.bytes))
			k.VMASKMOVPD(from, mask, v)
			return v
		}, func(v vec, to mem, _ int) { k.VMASKMOVPD(v, mask, to) })
		k.mark(done)
	}
	k.MOVQ(c, k.c)
	k.MOVQ(base, k.base)
}
