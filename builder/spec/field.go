package spec

// An InputField is a random function: a mean plus modes of decaying amplitude.
type InputField struct {
	Basis string `yaml:"basis"`
	Grid  []int  `yaml:"grid"`
	Modes int    `yaml:"modes"`
}

// An OutputField is a function on a grid, with the norm of its error.
type OutputField struct {
	Basis string `yaml:"basis"`
	Grid  []int  `yaml:"grid"`
}

// PDE holds the settings of a built-in model.
type PDE struct{}

// checkField sets the input's Count, and returns its number of coordinates.
func (in *Input) checkField(c *checker, _ *Spec) int {
	c.errorf(&in.Field, "fields are not supported")
	return 0
}

// checkField sets the output's Count.
func (out *Output) checkField(c *checker, _ *Spec) {
	c.errorf(&out.Field, "fields are not supported")
}

func (s *Spec) checkPDE(c *checker) {
	if c.Given(&s.Model.Builtin) {
		c.errorf(&s.Model.Builtin, "built-in models are not supported")
	}
}
