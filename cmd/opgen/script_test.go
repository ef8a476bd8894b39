package main

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"opgen": main, "profiled-opgen": profiledMain, "large-model": largeModel})
}

// TestScripts runs the end-to-end scripts. Each is a folder of files and the
// commands that a user would type there.
func TestScripts(t *testing.T) {
	testscript.Run(t, scriptParams(t, "../../testdata/script"))
}

func scriptParams(t *testing.T, dir string) testscript.Params {
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	return testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
			env.Setenv("GOPROXY", "off")
			env.Setenv("GOTOOLCHAIN", "local")
			env.Setenv("GOFLAGS", "-trimpath -buildvcs=false") // lets scripts share compiled packages
			env.Setenv("HOME", env.WorkDir)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "near": near, "replace": replace, "same": same, "crlf": crlf,
		},
	}
}

// status CODE COMMAND... runs a command that must end with that exit status.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	switch err := ts.Exec(args[1], args[2:]...).(type) {
	case *exec.ExitError:
		got = err.ExitCode()
	default:
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// near TOLERANCE WANT... compares the numbers on standard output, in order.
func near(ts *testscript.TestScript, _ bool, args []string) {
	numbers := func(words []string) (found []float64) {
		for _, word := range words {
			if v, err := strconv.ParseFloat(word, 64); err == nil {
				found = append(found, v)
			}
		}
		return found
	}
	want := numbers(args)
	got := numbers(strings.Fields(strings.ReplaceAll(ts.ReadFile("stdout"), ",", " ")))
	if len(got) != len(want)-1 {
		ts.Fatalf("got %v, want %v", got, want[1:])
	}
	for i := range got {
		if !(math.Abs(got[i]-want[i+1]) <= want[0]) {
			ts.Fatalf("got %v, want %v within %v", got, want[1:], want[0])
		}
	}
}

// replace FILE OLD NEW edits a file. In NEW, \n is a line break.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not contain %q", args[0], args[1])
	}
	text = strings.Replace(text, args[1], strings.ReplaceAll(args[2], `\n`, "\n"), 1)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}

// same DIR DIR compares the lock files and generated files of two packages.
func same(ts *testscript.TestScript, _ bool, args []string) {
	paths, _ := filepath.Glob(ts.MkAbs(filepath.Join(args[0], "opgen_*")))
	for _, path := range append(paths, ts.MkAbs(filepath.Join(args[0], "opgen.lock"))) {
		if ts.ReadFile(path) != ts.ReadFile(filepath.Join(args[1], filepath.Base(path))) {
			ts.Fatalf("%s differs", filepath.Base(path))
		}
	}
}

// crlf DIR converts a folder's text files as git does on Windows.
func crlf(ts *testscript.TestScript, _ bool, args []string) {
	paths, _ := filepath.Glob(ts.MkAbs(filepath.Join(args[0], "*")))
	for _, path := range paths {
		if text, err := os.ReadFile(path); err == nil && !bytes.Contains(text, []byte{0}) {
			ts.Check(os.WriteFile(path, bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")), 0o666))
		}
	}
}
