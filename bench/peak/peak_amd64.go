package peak

import "golang.org/x/sys/cpu"

// sums is the number of multiply-adds on vectors in a round.
const sums = 12

func init() {
	switch {
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		spin = func(rounds int) int {
			spinAVX512(rounds)
			return rounds * sums * 8
		}
	case cpu.X86.HasAVX2 && cpu.X86.HasFMA:
		spin = func(rounds int) int {
			spinAVX2(rounds)
			return rounds * sums * 4
		}
	}
}

func spinAVX512(rounds int)

func spinAVX2(rounds int)
