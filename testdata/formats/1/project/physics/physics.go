package physics

import "os"

func Flow(out, in []float64) error {
	out[0] = 1 / (2 + in[0])
	return os.WriteFile(os.Getenv("RAN"), nil, 0o666)
}
