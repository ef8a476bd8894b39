package model

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/opgen/opgen/internal/testtool"
)

func scanned(t *testing.T, p project) (names []string) {
	root := t.TempDir()
	for name, text := range p {
		if err := writeFile(filepath.Join(root, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	s := parse(filepath.Join(root, "well"), "model: {command: [./absent, ../solver/main.py]}\nrun: {store: ../solver/store}")
	for _, name := range searchPaths {
		t.Setenv(name, "")
	}
	for name := range must(NewEnvironment(s)).Scan() {
		if path := filepath.Join(root, "well", name); filepath.IsLocal(must(filepath.Rel(root, path))) && !filepath.IsAbs(name) {
			names = append(names, filepath.ToSlash(must(filepath.Rel(root, path))))
		}
	}
	slices.Sort(names)
	return names
}

func TestEnvironmentHoldsWhatASolverMayRead(t *testing.T) {
	p := project{"solver/main.py": `load("table.md"); path.append("../lib") # see ../`}
	want := []string{"lib/deep/laws.py", "solver/.env", "solver/data/mesh.bin", "solver/main.py", "solver/table.md"}
	for _, name := range append(want, "solver/README.md", "solver/run.log", "solver/.git/index", "solver/__pycache__/x.pyc", "solver/store/x", "solver/old/model.runs", "solver/app.go", "other/x.py", "well/x.py") {
		if p[name] == "" {
			p[name] = "x"
		}
	}
	if got := scanned(t, p); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestGoFilesCountIfTheSolverCallsGo(t *testing.T) {
	p := project{"solver/main.py": `run(["go", "run", here])`, "solver/app.go": "package main"}
	if got := scanned(t, p); !slices.Contains(got, "solver/app.go") {
		t.Errorf("got %v", got)
	}
}

func TestAHugeFolderIsPassedOver(t *testing.T) {
	p := project{"solver/main.py": "import laws", "solver/laws.py": "k = 2"}
	for i := range maxFolderEntries {
		p[fmt.Sprint("solver/result", i)] = ""
	}
	if got := scanned(t, p); !slices.Equal(got, []string{"solver/laws.py", "solver/main.py"}) {
		t.Errorf("got %d files", len(got))
	}
}

func TestAScanSurvivesALoopOfLinksAndSeesOneTurn(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"main.py", "v1/k", "v2/k"} {
		writeFile(filepath.Join(dir, name), []byte(name))
	}
	if err := os.Symlink("..", filepath.Join(dir, "v1/up")); err != nil {
		testtool.Missing(t, err) // Windows lets few users make links
	}
	e := must(NewEnvironment(parse(dir, "model: {command: [./absent, main.py]}")))
	scan := func(target string) map[string]string {
		os.Remove(filepath.Join(dir, "work"))
		os.Symlink(target, filepath.Join(dir, "work"))
		return e.Scan()
	}
	if first := scan("v1"); maps.Equal(first, scan("v2")) || !maps.Equal(first, scan("v1")) {
		t.Errorf("the link does not show in %v", first)
	}
}
