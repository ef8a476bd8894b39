package surrogatetest

import "testing"

func TestRandomIsValid(t *testing.T) {
	for seed := range uint64(60) {
		if err := Random(seed, AnyShape(seed)).Validate(); err != nil {
			t.Errorf("seed %d, %+v: %v", seed, AnyShape(seed), err)
		}
	}
}
