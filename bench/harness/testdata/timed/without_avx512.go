//go:build avx2

package timed

// Variables are set before any init function runs.
var _ = func() bool { opgenHasAVX512 = false; return true }()
