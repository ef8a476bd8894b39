// Package testtool finds the outside programs that some tests need.
package testtool

import (
	"os"
	"os/exec"
	"testing"
)

// Require returns the path of a program on the PATH. Without it the test is
// skipped, except in CI, where it fails.
func Require(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		Missing(t, err)
	}
	return path
}

// Missing ends a test that lacks a tool: it skips, except in CI, where it fails.
func Missing(t testing.TB, cause error) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(cause)
	}
	t.Skip(cause)
}
