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

// Source holds the files that a generated package may need.
//
// Each of these files serves only the types beside it, and can be left out if
// a program holds none of them:
//
//	products.go  Products
//	bilinear.go  Bilinear
//	jagged.go    Jagged
//	network.go   Network
//	link.go      Exponential, Reciprocal
//	linear.go    Linear, Stage
//	encoder.go   Encoder (needs linear.go)
//	domain.go    Grid, Axis
//	mesh.go      Mesh
//	stages.go    the methods Encode, Core and Decode of Program
//
// Files named float32_* and float64_* hold one precision's vector kernels, and
// register them in an init function. A program needs those of its own
// precision and, if it has a Linear, those of float64. Other files are always
// needed.
//
//go:embed program.go coordinate.go output.go errors.go matrix.go dense.go kernels.go portable.go memory.go
//go:embed derivative.go stages.go domain.go mesh.go
//go:embed products.go bilinear.go jagged.go network.go link.go linear.go encoder.go
//go:embed cpu_amd64.go cpu_amd64.s float64_amd64.go float64_amd64.s float32_amd64.go float32_amd64.s
var Source embed.FS
