//go:build !purego

package runtime

func init() { instructionSets = append([]instructionSet{{"neon", 24, 96}}, instructionSets...) }

func init() { tile64Kernel["neon"] = tileByStrips(strip64NEON, 12) }

func init() { tile32Kernel["neon"] = tileByStrips(strip32NEON, 24) }

// tileByStrips returns the tile kernel that is made of one for a whole strip.
func tileByStrips[F Float](strip func(*tiling[F]), width int) func(*tiling[F]) {
	return func(t *tiling[F]) {
		part := *t
		p := lend(&part)
		j, b := 0, 0
		for ; j+width <= t.columns; j, b = j+width, b+t.bStrip {
			part.c, part.base, part.b = t.c[j:], t.base[j:], t.b[b:]
			strip(p)
		}
		if j == t.columns {
			return
		}
		// The last strip is computed aside, a tile at a time.
		const height, widest = 4, 24
		var sums [height * widest]float64
		part.c, part.cRow, part.base, part.baseRow, part.b = borrow(sums[:]), width, zeroRow[:], 0, t.b[b:]
		for first := 0; first < t.rows; first += height {
			part.a, part.rows = t.a[first*t.aRow:], min(height, t.rows-first)
			strip(p)
			for i := range part.rows {
				c, base := t.c[(first+i)*t.cRow+j:], t.base[(first+i)*t.baseRow+j:]
				for k, sum := range sums[i*width:][:t.columns-j] {
					c[k] = base[k] + sum
				}
			}
		}
	}
}
