//go:build integration

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/opgen/opgen/internal/testtool"
)

// TestInstalling takes opgen from the checkout's last commit in each of the
// manual's ways, and builds a first package with it outside the checkout.
func TestInstalling(t *testing.T) {
	testtool.Require(t, "git")
	testtool.Require(t, "make")
	checkout, _ := filepath.Abs(root)
	scratch := t.TempDir()
	shell := func(t *testing.T, script string) string {
		t.Helper()
		dir := t.TempDir()
		command := exec.Command("sh", "-ec", script)
		command.Dir = dir
		command.Env = append(os.Environ(), "CHECKOUT="+checkout, "TOOL="+toolPath, "PLATFORM="+runtime.GOOS+"-"+runtime.GOARCH,
			"GOBIN="+dir+"/bin", "PATH="+dir+"/bin:"+os.Getenv("PATH"),
			"GOPRIVATE=github.com/opgen", "GIT_CONFIG_COUNT=1", "ORIGIN="+scratch,
			"GIT_CONFIG_KEY_0=url.file://"+scratch+".insteadOf", "GIT_CONFIG_VALUE_0=https://github.com/opgen/opgen")
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return string(output)
	}
	// Asking for a commit keeps an earlier one in the module cache from standing in.
	version := strings.TrimSpace(shell(t, `git clone -q --bare "$CHECKOUT" "$ORIGIN"; git -C "$ORIGIN" rev-parse HEAD`))
	for name, install := range map[string]string{
		"path":    `go install $TOOL@VERSION`,
		"tool":    `go get -tool $TOOL@VERSION`,
		"modfile": `go mod init -modfile=opgen.mod tools; go get -modfile=opgen.mod -tool $TOOL@VERSION; if grep opgen go.mod; then exit 1; fi`,
		"archive": `make -s -C "$CHECKOUT" dist DIST="$PWD/dist" PLATFORMS=$PLATFORM; mkdir bin; tar -xf dist/*.tar.gz -C bin`,
	} {
		t.Run(name, func(t *testing.T) {
			opgen := map[string]string{"tool": "go tool opgen", "modfile": "go tool -modfile=opgen.mod opgen"}[name]
			if opgen == "" {
				opgen = "opgen"
			}
			output := shell(t, "go mod init example.com/app\n"+strings.ReplaceAll(install, "VERSION", version)+"\n"+
				opgen+" init pendulum\ngo generate ./pendulum\ngo test ./pendulum\n"+opgen+" check pendulum")
			if !strings.Contains(output, "is met") {
				t.Error(output)
			}
		})
	}
}

func TestCrossCompiling(t *testing.T) {
	for _, platform := range [][2]string{{"darwin", "arm64"}, {"windows", "amd64"}} {
		command := exec.Command("go", "build", "-o", os.DevNull, ".")
		command.Env = append(os.Environ(), "GOOS="+platform[0], "GOARCH="+platform[1])
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("%v: %v\n%s", platform, err, output)
		}
	}
}
