package surrogate

import (
	"encoding/json"
	"fmt"
)

// readFormat1 reads the first format, which holds a [Composition] instead of
// stages. Its keys are the fields' names in lower case. The keys sign, folds,
// unseen and solver came later, and may be missing.
func readFormat1(text []byte) (*Surrogate, error) {
	var old struct {
		Package   string
		Precision Precision
		Build     Build
		Inputs    []struct {
			Label
			Count       int
			Field       *Domain
			Encoder     *Encoder
			Coordinates []struct {
				Distribution Distribution
				Map          Map
				Basis        struct{ A, B Vector }
			}
		}
		Outputs []Expansion
		Network *Network
		Samples []Sample
	}
	if err := json.Unmarshal(text, &old); err != nil {
		return nil, err
	}
	if old.Precision != Float64 && old.Precision != Float32 {
		return nil, fmt.Errorf("unknown precision %.40q", old.Precision)
	}
	c := Composition{Precision: old.Precision, Outputs: old.Outputs, Network: old.Network}
	for _, in := range old.Inputs {
		encoding := Encoding{Label: in.Label, Count: in.Count, Field: in.Field, Encoder: in.Encoder}
		for _, x := range in.Coordinates {
			encoding.Coordinates = append(encoding.Coordinates, Coordinate{x.Distribution, x.Map, Basis(x.Basis)})
		}
		c.Inputs = append(c.Inputs, encoding)
	}
	s := c.Surrogate()
	s.Package, s.Build, s.Samples = old.Package, old.Build, old.Samples
	return s, nil
}
