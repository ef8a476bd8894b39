package main

import "fmt"

func (n *neon) products() {
	const dst, v, pairs, count, a, b = 0, 1, 2, 3, 4, 5
	n.kernel(n.sized("products"))
	n.get(n.argument("dst").Base(), dst)
	n.get(n.argument("v").Base(), v)
	n.get(n.argument("pairs").Base(), pairs)
	n.get(n.argument("pairs").Len(), count)
	n.do("LSR $1, R%d", count)
	n.times("product", count, func() {
		n.slot(pairs, v, n.rowBytes(), a)
		n.slot(pairs, v, n.rowBytes(), b)
		for range n.rowBytes() / (4 * quad) {
			n.transfer("VLD1", a, 0, 4)
			n.transfer("VLD1", b, 4, 4)
			for i := range 4 {
				n.mul(4+i, i)
			}
			n.transfer("VST1", dst, 0, 4)
		}
	})
	n.do("RET")
}

// passVectors is how many vectors of a row the sparse kernels take at a time.
const passVectors = 8

// eachRow computes part of each row of the argument m in V0 to V7, from the
// slots at register v, and calls use. It takes R10 to R19, and V8 to V16.
func (n *neon) eachRow(v int, use func()) {
	const counts, starts, columns, bias, values, rows, column, count, slot = 10, 11, 12, 13, 14, 15, 16, 17, 19
	m := newRecord(n.pkg, "sparseRows", nil)
	n.get(n.argument("m"), slot)
	for i, name := range []string{"counts", "starts", "columns", "bias", "values"} {
		n.field(m, slot, name, counts+i)
	}
	n.do("MOVD %d(R%d), R%d", m.length("counts").Disp, slot, rows)
	n.times("row", rows, func() {
		n.splat(bias, 0)
		for i := 1; i < passVectors; i++ {
			n.move(0, i)
		}
		n.slot(starts, columns, 4, column)
		n.do("MOVWU.P 4(R%d), R%d", counts, count)
		n.times("entry", count, func() {
			n.slot(column, v, n.rowBytes(), slot)
			n.splat(values, 16)
			n.transfer("VLD1", slot, 8, passVectors)
			for i := range passVectors {
				n.addProduct(16, 8+i, i)
			}
		})
		use()
	})
}

func (n *neon) sparse() {
	const offset, v, dst, floor = 0, 1, 2, 31
	n.kernel(n.sized("sparse"))
	n.floor(floor)
	n.passes(offset, passVectors*quad, func() {
		n.get(n.argument("v").Base(), v)
		n.get(n.argument("dst").Base(), dst)
		n.do("ADD R%d, R%d", offset, v)
		n.do("ADD R%d, R%d", offset, dst)
		n.eachRow(v, func() {
			for i := range passVectors {
				n.max(floor, i)
			}
			n.transfer("VST1", dst, 0, passVectors)
			n.do("ADD $%d, R%d", n.rowBytes()-passVectors*quad, dst)
		})
	})
	n.do("RET")
}

func (n *neon) bilinear() {
	const offset, v, from, to, partners, slot, totals = 0, 1, 2, 3, 4, 5, 24
	n.kernel("bilinear")
	n.get(n.argument("start"), from)
	n.get(n.argument("sum"), to)
	n.passes(offset, passVectors*quad, func() {
		n.get(n.argument("v").Base(), v)
		n.get(n.argument("partners").Base(), partners)
		n.do("ADD R%d, R%d", offset, v)
		n.transfer("VLD1", from, totals, passVectors)
		n.eachRow(v, func() {
			n.slot(partners, v, n.rowBytes(), slot)
			n.transfer("VLD1", slot, 8, passVectors)
			for i := range passVectors {
				n.addProduct(i, 8+i, totals+i)
			}
		})
		n.transfer("VST1", to, totals, passVectors)
	})
	n.do("RET")
}

// The registers of eachPanel.
const panelDst, panelV, panelColumns, panelValues, panelCount, panelFloor = 0, 1, 2, 3, 4, 31

// eachPanel runs body on each panel of the argument m. Body moves on from the
// panel's columns, values and results. It takes R0 to R6.
func (n *neon) eachPanel(body func()) {
	const counts, panels = 5, 6
	m := newRecord(n.pkg, "panels", nil)
	n.floor(panelFloor)
	n.get(n.argument("dst").Base(), panelDst)
	n.get(n.argument("v").Base(), panelV)
	n.get(n.argument("m"), panels)
	n.field(m, panels, "counts", counts)
	n.field(m, panels, "columns", panelColumns)
	n.field(m, panels, "values", panelValues)
	n.do("MOVD %d(R%d), R%[2]d", m.length("counts").Disp, panels)
	n.times("panel", panels, func() {
		n.do("MOVWU.P 4(R%d), R%d", counts, panelCount)
		body()
	})
	n.do("RET")
}

// panel keeps two vectors of each row in V0 to V15.
func (n *neon) panel() {
	const offset, column, value, count, v, slot, weights, x = 7, 8, 9, 10, 11, 12, 16, 20
	n.kernel(n.sized("panel"))
	perVector := quad / n.size
	n.eachPanel(func() {
		n.passes(offset, 2*quad, func() {
			n.do("MOVD R%d, R%d", panelColumns, column)
			n.do("MOVD R%d, R%d", panelValues, value)
			n.do("MOVD R%d, R%d", panelCount, count)
			n.do("ADD R%d, R%d, R%d", offset, panelV, v)
			for i := range panelRows {
				n.splat(value, 2*i)
				n.move(2*i, 2*i+1)
			}
			n.times("column", count, func() {
				n.slot(column, v, n.rowBytes(), slot)
				n.transfer("VLD1", slot, x, 2)
				n.transfer("VLD1", value, weights, panelRows/perVector)
				for i := range 2 * panelRows {
					n.addLaneProduct(weights+i/2/perVector, i/2%perVector, x+i%2, i)
				}
			})
			n.do("ADD R%d, R%d, R%d", offset, panelDst, slot)
			for i := range panelRows {
				n.max(panelFloor, 2*i)
				n.max(panelFloor, 2*i+1)
				n.transfer("VST1", slot, 2*i, 2)
				n.do("ADD $%d, R%d", n.rowBytes()-2*quad, slot)
			}
		})
		n.do("MOVD R%d, R%d", column, panelColumns)
		n.do("MOVD R%d, R%d", value, panelValues)
		n.do("ADD $%d, R%d", panelRows*n.rowBytes(), panelDst)
	})
}

func (n *neon) panelPoint() {
	const slot, weights, x = 7, 4, 8
	n.kernel(n.sized("panelPoint"))
	vectors := panelRows * n.size / quad
	n.eachPanel(func() {
		n.transfer("VLD1", panelValues, 0, vectors)
		n.times("column", panelCount, func() {
			n.slot(panelColumns, panelV, n.size, slot)
			n.splat(slot, x)
			n.transfer("VLD1", panelValues, weights, vectors)
			for i := range vectors {
				n.addProduct(x, weights+i, i)
			}
		})
		for i := range vectors {
			n.max(panelFloor, i)
		}
		n.transfer("VST1", panelDst, 0, vectors)
	})
}

// strip computes one whole strip of a tiling, in tiles of 4 rows of 6 vectors.
func (n *neon) strip() {
	const (
		t, a, c, base, aRow, aColumn, bRow, cRow, baseRow, rows, depth, b, from = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
		vectors, x, weight                                                      = 6, 24, 30
	)
	name := n.sized("strip") + "NEON"
	n.function(name, n.declare(name, n.sized("tile")))
	args, wide := newRecord(n.pkg, "tiling", nil), &neon{size: 8}
	n.get(n.argument("t"), t)
	for i, name := range []string{"a", "c", "base", "aRow", "aColumn", "bRow", "cRow", "baseRow", "rows"} {
		n.field(args, t, name, a+i)
	}
	// The strides of B, C and Base become the gaps from the end of one row to the next.
	n.do("LSL $%d, R%d", shift(n.size), aRow)
	n.do("LSL $%d, R%d", shift(n.size), aColumn)
	for _, gap := range []struct{ register, size int }{{bRow, n.size}, {cRow, 8}, {baseRow, 8}} {
		n.do("SUB $%d, R%d", vectors*quad/n.size, gap.register)
		n.do("LSL $%d, R%d", shift(gap.size), gap.register)
	}
	for _, height := range []int{4, 1} {
		label := fmt.Sprint("tile", height)
		n.mark(label)
		n.do("CMP $%d, R%d", height, rows)
		n.do("BLT %sDone", label)
		n.field(args, t, "b", b)
		n.field(args, t, "depth", depth)
		for i := range height {
			n.do("MOVD R%d, R%d", a, from+i)
			n.do("ADD R%d, R%d", aRow, a)
		}
		for i := range height * vectors {
			n.do("VEOR V%d.B16, V%[1]d.B16, V%[1]d.B16", i)
		}
		n.times(label+"Depth", depth, func() {
			n.transfer("VLD1", b, x, vectors)
			n.do("ADD R%d, R%d", bRow, b)
			for i := range height {
				n.do("VLD1R.P (R%d)(R%d), [%s]", from+i, aColumn, n.v(weight+i%2))
				for j := range vectors {
					n.addProduct(weight+i%2, x+j, i*vectors+j)
				}
			}
		})
		n.do("FMOVD %d(R%d), F%d // gain", args.field("gain").Disp, t, weight)
		wide.duplicate(weight, 0, weight)
		for sum := 0; sum < height*vectors; sum += n.size / 4 {
			wide.transfer("VLD1", base, x, 2)
			for half := range 2 {
				double := sum + half
				if n.size == 4 {
					double = x + 2 + half
					wide.widen(sum, half, double)
				}
				wide.addProduct(weight, double, x+half)
			}
			wide.transfer("VST1", c, x, 2)
			if (sum+n.size/4)%vectors == 0 {
				wide.do("ADD R%d, R%d", cRow, c)
				wide.do("ADD R%d, R%d", baseRow, base)
			}
		}
		wide.WriteTo(n)
		n.do("SUB $%d, R%d", height, rows)
		n.do("B %s", label)
		n.mark(label + "Done")
	}
	n.do("RET")
}
