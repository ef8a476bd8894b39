package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/surrogate"
)

func TestInfoShowsStructures(t *testing.T) {
	s := surrogatetest.RandomTrees(0, surrogate.Larger).Surrogate()
	outputs := newInfo(s).Outputs
	tree, polynomial, vector := outputs[0], outputs[1], outputs[2]
	if !strings.HasPrefix(tree.Structure, "the larger of ") || tree.Exact || polynomial.Drawing != nil || !polynomial.Exact || vector.Rank != 4 {
		t.Errorf("got %+v", outputs)
	}
	var text strings.Builder
	if err := printInfo(&text, s); err != nil || len(tree.Drawing) < 3 ||
		slices.ContainsFunc(tree.Drawing, func(line string) bool { return !strings.Contains(text.String(), "  "+line+"\n") }) {
		t.Errorf("%v; want %q in\n%s", err, tree.Drawing, &text)
	}
}
