package main

import (
	"math"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"opgen": main})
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
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "near": near},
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
