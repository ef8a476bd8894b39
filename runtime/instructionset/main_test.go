package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestTagsChangeTheKernels(t *testing.T) {
	with := func(tags string) string {
		name, err := exec.Command("go", "run", "-tags="+tags, ".").Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(name))
	}
	for tags, want := range map[string]string{"noavx512": strings.Replace(with(""), "avx512", "avx2", 1), "purego": "portable"} {
		if got := with(tags); got != want {
			t.Errorf("the tag %s selects %s, want %s", tags, got, want)
		}
	}
}
