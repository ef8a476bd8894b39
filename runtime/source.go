// Package runtime evaluates surrogates that have been lowered to tables. It
// imports only the standard library and compiles as Go 1.22 everywhere, because
// generated packages hold a copy of it.
//
// A [Program] works on numbered slots. For one point a slot is a number; in a
// batch it is a row of 32 numbers, one for each point of a block, so that every
// operation is a few vector instructions. The exported fields of a Program, and
// of all that it refers to, are plain data. The unexported ones are derived from
// them on first use.
package runtime

import "embed"

//go:generate go run -C asm .

// Source holds the files from which a generated package takes the declarations
// that it reaches. Those named float32_* and float64_* hold one precision's
// vector kernels, and register them in an init function. A program needs those
// of its own precision and, if it has a [Linear], those of float64. The copy has
// its own min and max, which take two numbers.
//
//go:embed program.go coordinate.go output.go errors.go derivative.go stages.go memory.go signed.go
//go:embed products.go bilinear.go jagged.go network.go link.go matrix.go transpose.go dense.go
//go:embed linear.go encoder.go domain.go mesh.go kernels.go portable.go scalar.go
//go:embed *_amd64.go *_arm64.go *.s
var Source embed.FS
