//go:build integration

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/opgen/opgen/internal/testtool"
)

// TestExportExamples writes the page's files, runs its commands, and looks for the
// lines that it says they print.
func TestExportExamples(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"sh", "gcc", "gfortran"} {
		testtool.Require(t, program)
	}
	if output, err := exec.Command(testtool.Require(t, "python3"), "-c", "import onnxruntime").CombinedOutput(); err != nil {
		testtool.Missing(t, fmt.Errorf("%w: %s", err, output))
	}
	var script, files strings.Builder
	fmt.Fprintf(&files, "-- borehole/opgen.lock --\n%s", readPage(t, root+"/generated/borehole/opgen.lock"))
	for i, block := range codeBlock.FindAllStringSubmatch(readPage(t, root+"/docs/export.md"), -1) {
		switch name, language, text := block[1], block[2], block[3]; {
		case name != "":
			fmt.Fprintf(&files, "-- %s --\n%s", name, text)
		case language == "sh":
			fmt.Fprintf(&files, "-- step%d --\n%s", i, text)
			fmt.Fprintf(&script, "exec sh -e step%d\n", i)
		default:
			for line := range strings.Lines(text) {
				fmt.Fprintf(&script, "stdout '^%s$'\n", regexp.QuoteMeta(strings.TrimSpace(line)))
			}
		}
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "export.txtar"), []byte(script.String()+files.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, scriptParams(t, dir))
}
