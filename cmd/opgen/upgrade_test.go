//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestFormat1ProjectsStayCurrent has models that leave a file when they run.
func TestFormat1ProjectsStayCurrent(t *testing.T) {
	s := &trial{TB: t, root: t.TempDir()}
	s.check(os.CopyFS(s.root, os.DirFS(format1+"project")))
	ran := filepath.Join(t.TempDir(), "ran")
	t.Setenv("RAN", ran)
	for _, kind := range []string{"table", "function", "command"} {
		s.dir = filepath.Join(s.root, kind)
		lock := s.read("opgen.lock")
		for range 2 {
			said := s.said("generate")
			if _, err := os.Stat(ran); err == nil || s.read("opgen.lock") != lock {
				t.Fatalf("%s: the model ran, or the lock file changed:\n%s", kind, said)
			}
			s.run("opgen", "check")
		}
		if kind != "table" && !strings.Contains(s.run("opgen", "runs"), "current  12") {
			t.Errorf("%s: the stored runs are not current", kind)
		}
	}

	// From then on, a change shows.
	s.write("law.awk", "{ print $1 }")
	s.wantStale("law.awk")
	if said := s.said("generate"); !strings.Contains(said, "results have changed") {
		t.Errorf("generate said:\n%s", said)
	}
}
