package builder_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/opgen/opgen/builder"
	"github.com/opgen/opgen/builder/spec"
)

func TestMaxRunsFromGoLimitsATable(t *testing.T) {
	dir, rows := t.TempDir(), "x,y\n"
	for i := range 60 {
		rows += fmt.Sprintf("%d,%d\n", i*37%60, i*37%60*2)
	}
	if err := os.WriteFile(filepath.Join(dir, "t.csv"), []byte(rows), 0o666); err != nil {
		t.Fatal(err)
	}
	s, err := spec.Parse(filepath.Join(dir, spec.File), []byte("{package: p, model: {table: t.csv}, inputs: [{name: x}], outputs: [{name: y}]}"))
	if err != nil {
		t.Fatal(err)
	}
	whole, err := builder.Build(t.Context(), s, builder.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if want := "eea185a788aa7abe-2e81223c622da0ee"; whole.Build.Spec != want {
		t.Errorf("the fingerprint is %s, but existing lock files have %s", whole.Build.Spec, want)
	}
	for _, s.MaxRuns = range []int{1000, 20} {
		if change, err := builder.Inspect(s, whole); !change.Spec || err != nil {
			t.Errorf("with MaxRuns %d the lock is current: %v", s.MaxRuns, err)
		}
	}
	part, err := builder.Build(t.Context(), s, builder.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if part.Build.Runs() > 20 || whole.Build.Runs() != 60 {
		t.Errorf("%d rows are used with the limit, and %d without", part.Build.Runs(), whole.Build.Runs())
	}
}
