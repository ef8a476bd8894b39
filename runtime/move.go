package runtime

// Move copies values between two areas, or within one. Each run is three
// numbers: where it goes, where it comes from, and its length.
type Move struct {
	To, From int
	Runs     []int32

	mover mover
}

func (s *Move) prepare() { s.mover.prepare() }

func (s *Move) points(c *call) bool {
	s.mover.move(&c.areas[s.To], &c.areas[s.From], s.Runs, c.point, c.count, c.spare)
	return true
}

func (s *Move) block(c *call) bool { return s.points(c) }

type mover struct {
	toLanes func(dst, src []float64, stride, count, n int)
	squares func(dst []float64, dstRow int, src []float64, srcRow, rows, columns int)
}

func (m *mover) prepare() { m.toLanes, m.squares = toLanesKernel.best(), transposeKernel.best() }

// move copies the runs of count points, from the first on. Spare lanes repeat the last.
func (m *mover) move(to, from *view, runs []int32, first, count, spare int) {
	if !to.lanes && !from.lanes {
		for i := first; i < first+count; i++ {
			copyRuns(to.from(i, 0), from.from(i, 0), runs)
		}
		return
	}
	for k := 2; k < len(runs); k += 3 {
		dst, src, n := to.from(first, int(runs[k-2])), from.from(first, int(runs[k-1])), int(runs[k])
		switch {
		case to.lanes && from.lanes:
			for j := range n {
				copy(dst[j*lanes:][:count+spare], src[j*lanes:])
			}
		case from.lanes:
			m.turn(dst, to.stride, src, lanes, n, count)
		case count+spare == lanes:
			const most = 1024 // values between yields
			for j := 0; j < n; j += most {
				yield(j)
				m.toLanes(dst[j*lanes:], src[j:], from.stride, count, min(most, n-j))
			}
		default:
			m.turn(dst, lanes, src, from.stride, count, n)
			for j := range n * min(spare, 1) {
				row := dst[j*lanes:][:count+spare]
				for i := count; i < len(row); i++ {
					row[i] = row[count-1]
				}
			}
		}
	}
}

func copyRuns(dst, src []float64, runs []int32) {
	for k := 2; k < len(runs); k += 3 {
		if to, from, n := runs[k-2], runs[k-1], runs[k]; n == 1 {
			dst[to] = src[from]
		} else {
			copy(dst[to:to+n], src[from:from+n])
		}
	}
}

// turn transposes a rows × columns matrix.
func (m *mover) turn(dst []float64, dstRow int, src []float64, srcRow, rows, columns int) {
	if rows == 1 && dstRow == 1 {
		copy(dst[:columns], src)
		return
	}
	const side, most = 8, 1024
	top, left := rows/side*side, columns/side*side
	for i := 0; i < top; i += most {
		for j := 0; j < left; j += most {
			yield(i + j)
			m.squares(dst[j*dstRow+i:], dstRow, src[i*srcRow+j:], srcRow, min(most, top-i), min(most, left-j))
		}
	}
	if left < columns {
		transposeGo(dst[left*dstRow:], dstRow, src[left:], srcRow, top, columns-left)
	}
	if top < rows {
		transposeGo(dst[top:], dstRow, src[top*srcRow:], srcRow, rows-top, columns)
	}
}

var toLanesKernel = kernel[func(dst, src []float64, stride, count, n int)]{"portable": toLanesGo}

// toLanesGo turns n values of count points into rows, whose spare lanes repeat the last point.
func toLanesGo(dst, src []float64, stride, count, n int) {
	for i := range lanes {
		for j, value := range src[min(i, count-1)*stride:][:n] {
			dst[j*lanes+i] = value
		}
	}
}

var transposeKernel = kernel[func(dst []float64, dstRow int, src []float64, srcRow, rows, columns int)]{"portable": transposeGo}

// transposeGo is turn. A vector twin needs sides that are multiples of 8.
func transposeGo(dst []float64, dstRow int, src []float64, srcRow, rows, columns int) {
	for i := range rows {
		for j, value := range src[i*srcRow:][:columns] {
			dst[j*dstRow+i] = value
		}
	}
}
