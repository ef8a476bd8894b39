package main

import (
	"context"
	"os"

	"github.com/spf13/pflag"

	"github.com/opgen/opgen/emit"
)

var exportCommand = &command{
	name:    "export",
	args:    "--onnx FILE [DIR]",
	summary: "Write a ReLU network as an ONNX model",
	details: "The model holds the encoders and decoders too, and takes any number of points in rows.\n" +
		"Its description lists its columns and their ranges. The spec needs form: relu.",
	example: "opgen export --onnx wing.onnx",
	setup:   setupExport,
}

func setupExport(flags *pflag.FlagSet) action {
	path := flags.String("onnx", "", "the `FILE` to write")
	dense := flags.Bool("dense", false, "write a plain chain of Gemm and Relu, which is slower and checks no range")
	return func(_ context.Context, args []string) error {
		if *path == "" {
			return usagef("name the file to write with --onnx")
		}
		s, err := loadLock(args)
		if err != nil {
			return err
		}
		write := emit.ONNX
		if *dense {
			write = emit.ONNXDense
		}
		model, err := write(s)
		if err != nil {
			return err
		}
		return os.WriteFile(*path, model, 0o666)
	}
}
