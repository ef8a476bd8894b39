//go:build integration && linux

package vector

import (
	"testing"

	"github.com/opgen/opgen/internal/testtool"
)

func TestManyProgramsAgree(t *testing.T) { newModule(t, examples(t, 30)).compareNative() }

func TestNEONAgrees(t *testing.T) {
	qemu, m := testtool.Require(t, "qemu-aarch64-static"), newModule(t, examples(t, 8))
	m.run("GOARCH=arm64", "go", "build", "-o", "driver", ".")
	m.compare(qemu, "./driver", "neon")
}

func TestPassesVet(t *testing.T) {
	m := newModule(t, examples(t, 1))
	for _, platform := range []string{"GOARCH=amd64", "GOARCH=arm64", "GOARCH=riscv64", "GOFLAGS=-tags=purego"} {
		m.run(platform, "go", "vet", "./...")
	}
}
