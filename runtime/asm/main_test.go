package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestAssemblyIsFresh(t *testing.T) {
	files, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	committed, _ := filepath.Glob("../*.s")
	stubs, _ := filepath.Glob("../kernels_*.go")
	if committed = append(committed, stubs...); len(committed) != len(files) {
		t.Errorf("there are %d files, and %d are generated", len(committed), len(files))
	}
	for name, want := range files {
		if got, _ := os.ReadFile(filepath.Join("..", name)); !bytes.Equal(got, want) {
			t.Errorf("%s is stale: run go generate ./runtime", name)
		}
	}
}
