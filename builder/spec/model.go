package spec

// A Model says how to run the expensive function. A spec gives one of its kinds.
type Model struct {
	Go      string   `yaml:"go"` // import path and function, as in example.com/app/physics.Flow
	Command []string `yaml:"command"`
	Table   string   `yaml:"table"`
	Builtin string   `yaml:"builtin"`
	PDE              // the settings of a built-in model

	Sources []string `yaml:"sources"` // more files that the results depend on
	Version string   `yaml:"version"` // free text; a change forces a rebuild
}

func (s *Spec) checkModel(c *checker) {
	m := &s.Model
	given := 0
	for _, kind := range []any{&m.Go, &m.Command, &m.Table, &m.Builtin} {
		if c.Given(kind) {
			given++
		}
	}
	if given != 1 {
		c.errorf(m, "model needs exactly one of go, command, table or builtin")
	}
	s.checkPDE(c)
}
