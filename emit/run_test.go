package emit

import (
	"testing"

	"github.com/opgen/opgen/surrogate"
	"github.com/opgen/opgen/surrogate/surrogatetest"
)

// kinds returns a surrogate for each way in which code and data are emitted.
func kinds() []*surrogate.Surrogate {
	return []*surrogate.Surrogate{
		random("unrolled", 1, surrogatetest.Shape{Inputs: 7, Terms: 50, Outputs: 2, Maps: true, Links: true, Gaps: true, Constant: true}),
		random("tabled", 2, surrogatetest.Shape{Inputs: 10, Terms: 100, Size: 20, Rank: 5, Maps: true}),
		random("embedded", 3, surrogatetest.Shape{Inputs: 300, Terms: 800, Maps: true, Links: true}),
		random("fields", 4, surrogatetest.Shape{Fields: true, Float32: true}),
		random("network", 5, surrogatetest.Shape{Terms: 100, Layers: 4}),
	}
}

func TestPackagesRun(t *testing.T) {
	newModule(t, kinds()...).run(nil, "go", "test", "./...")
}
