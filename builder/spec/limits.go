package spec

// Limits on a spec. They lie far above what users bring, and turn a mistake
// into a quick refusal instead of an exhausted machine.
const (
	MaxFileSize = 4 << 20   // bytes in opgen.yaml
	MaxValues   = 1_000_000 // YAML values, with aliases expanded

	MaxCoordinates = 100_000    // plain input values and field modes together
	MaxSize        = 5_000_000  // flattened inputs, and flattened outputs
	MaxRuns        = 1_000_000  // max_runs and holdout
	MaxTerms       = 10_000_000 // size, for method apriori
)
