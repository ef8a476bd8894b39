package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/opgen/opgen/internal/report"
)

var reportCommand = &command{
	name:    "report",
	args:    "[-o FILE] [DIR]",
	summary: "Write one self-contained HTML page with plots",
	details: "The page comes from opgen.lock alone, and needs no network.",
	example: "opgen report -o well.html ./well",
	setup: func(flags *pflag.FlagSet) action {
		path := flags.StringP("output", "o", "", "the `FILE` to write, or - for standard output (default DIR/"+reportFile+")")
		return func(_ context.Context, args []string) error { return runReport(args, *path) }
	},
}

const reportFile = "report.html"

func runReport(args []string, path string) error {
	dir, err := folder(args)
	if err != nil {
		return err
	}
	s, err := loadLock(args)
	if err != nil {
		return err
	}
	page, err := report.HTML(s)
	if err != nil {
		return err
	}
	switch path {
	case "-":
		_, err = os.Stdout.Write(page)
		return err
	case "":
		path = filepath.Join(dir, reportFile)
		if old, _ := os.ReadFile(path); len(old) > 0 && !report.Generated(old) {
			return fmt.Errorf("%s was not written by opgen; name the file to write with -o", path)
		}
	}
	if err := os.WriteFile(path, page, 0o666); err != nil {
		return err
	}
	fmt.Println(path)
	return nil
}
