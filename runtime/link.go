package runtime

import "math"

// Exponential is the link Sign · exp(v), with v clamped to [Lo, Hi].
type Exponential struct{ Sign, Lo, Hi float64 }

func (l *Exponential) at(v float64) float64 { return l.Sign * math.Exp(clamp(v, l.Lo, l.Hi)) }

func (l *Exponential) slope(v float64) float64 {
	if v < l.Lo || v > l.Hi {
		return 0
	}
	return l.at(v)
}

func (l *Exponential) apply(k *linkKernels, v *[lanes]float64) { k.exp(v, l.Sign, l.Lo, l.Hi) }

// Reciprocal is the link Sign / v, with v clamped to [Lo, Hi].
type Reciprocal struct{ Sign, Lo, Hi float64 }

func (l *Reciprocal) at(v float64) float64 { return l.Sign / clamp(v, l.Lo, l.Hi) }

func (l *Reciprocal) slope(v float64) float64 {
	if v < l.Lo || v > l.Hi {
		return 0
	}
	return -l.at(v) / v
}

func (l *Reciprocal) apply(k *linkKernels, v *[lanes]float64) { k.invert(v, l.Sign, l.Lo, l.Hi) }
