package spec

import (
	"cmp"
	"time"
)

// Run says how runs are carried out. It never changes the result.
type Run struct {
	Workers int           `yaml:"workers"` // 0 is one for each processor
	Timeout time.Duration `yaml:"timeout"` // of one run; 0 is none
	Retries int           `yaml:"retries"`
	Store   string        `yaml:"store"`
}

func (r *Run) check(c *checker, _ *Model) {
	between(c, "workers", &r.Workers, 1, 10_000)
	between(c, "retries", &r.Retries, 0, 100)
	r.Store = cmp.Or(r.Store, ".opgen")
}
