// Speed builds each benchmark model's surrogate, and times its generated package.
//
//	go run ./bench/speed
//	go run ./bench/speed --models borehole 'tolerance: 1e-4' 'form: relu'
//
// The arguments are lines of opgen.yaml.
package main

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/opgen/opgen/bench/harness"
	"github.com/opgen/opgen/bench/models"
)

func main() {
	names := pflag.StringSlice("models", harness.Names(models.Standard), "the models to build")
	pflag.Parse()
	settings := pflag.Args()
	if len(settings) == 0 {
		settings = []string{"method: interpolate", "max_runs: 1000", "holdout: 0"}
	}
	fmt.Printf("Settings: %q. Times are nanoseconds a point on one core; no call allocates.\n\n", settings)
	fmt.Println("| Model | Runs | Terms | Error | Eval | Batch of 1,024 | Jacobian | Eval, purego | Batch, purego | Vector gain |")
	fmt.Println("|---|---|---|---|---|---|---|---|---|---|")
	for _, m := range harness.Select(*names) {
		s := harness.Must(harness.Build(m, settings...))
		module := harness.NewModule(s)
		vector, pure := module.Time("", "Eval", "1024", "Jacobian"), module.Time("purego", "Eval", "1024")
		module.Remove()
		fmt.Printf("| %s | %d | %d | %.1e | %.0f | %.1f | %.0f | %.0f | %.0f | %.1f |\n", m.Name, s.Build.Runs(), s.NumTerms(),
			harness.NewTruth(m).Error(s), vector[0], vector[1], vector[2], pure[0], pure[1], pure[1]/vector[1])
	}
}
