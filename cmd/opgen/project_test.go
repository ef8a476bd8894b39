package main

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestExamplesAreCurrent(t *testing.T) {
	specs, _ := filepath.Glob(root + "/generated/*/opgen.yaml")
	if len(specs) == 0 {
		t.Fatal("there are no examples")
	}
	for _, path := range specs {
		if findings, err := check([]string{filepath.Dir(path)}); err != nil || len(findings) > 0 {
			t.Errorf("run make generate: %v %v", findings, err)
		}
	}
}

func TestImportsPointOneWay(t *testing.T) {
	const module = "github.com/opgen/opgen/"
	mayImport := map[string][]string{
		"runtime":   {},
		"templates": {},
		"generated": {},
		"surrogate": {"runtime", "internal"},
		"internal":  {"surrogate"},
		"emit":      {"surrogate", "runtime", "templates", "internal"},
		"builder":   {"surrogate", "runtime", "internal"},
		"cmd":       {"builder", "emit", "surrogate", "runtime", "templates", "internal"},
	}
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	layer := func(path string) string { return strings.Split(strings.TrimPrefix(path, module), "/")[0] }
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		from := layer(paths[0])
		allowed, limited := mayImport[from]
		if !limited || strings.HasSuffix(paths[0], "test") { // benchmarks, and support for tests
			continue
		}
		for _, path := range paths[1:] {
			own, foreign := strings.HasPrefix(path, module), strings.Contains(layer(path), ".")
			if own && layer(path) != from && !slices.Contains(allowed, layer(path)) || foreign && len(allowed) == 0 {
				t.Errorf("%s imports %s", paths[0], path)
			}
		}
	}
}
