package builder

import (
	"fmt"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/surrogate"
)

// A build is the state of one call of [Build].
type build struct {
	Options
	spec         *spec.Spec
	fingerprints spec.Fingerprints
	space        *space

	record  surrogate.Build // so far
	fitted  []run
	holdout []run
}

// A run is the model's flattened outputs at the coordinates x.
type run struct {
	id     string
	x, out []float64
	line   int // in a table
}

// note records a sentence that the user and the reviewer should read.
func (b *build) note(format string, args ...any) {
	b.record.Notes = append(b.record.Notes, fmt.Sprintf(format, args...))
}
