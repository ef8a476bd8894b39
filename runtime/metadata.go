package runtime

// Metadata holds what a generated package's comment says, for programs.
type Metadata struct {
	Inputs  []InputInfo
	Outputs []OutputInfo

	Tolerance float64 // 0 if none was asked for
	Met       bool    // whether the tolerance is met
	Measured  bool    // whether the errors were measured on unseen runs, and not estimated
	Runs      int     // of the model, that the surrogate rests on
	Method    string
	Model     string // the model's fingerprint
}

// InputInfo describes the Size values from Position on in a point. A vector whose
// values have different ranges has one for each, named as in "k[3]".
type InputInfo struct {
	Name, Unit, Description string
	Position, Size          int
	Lo, Hi                  float64 // of each value; infinite for a field
}

// OutputInfo describes the Size values from Position on in a result.
type OutputInfo struct {
	Name, Unit, Description string
	Position, Size          int

	// Error, its upper confidence Bound and the Worst miss are in units of Spread.
	// Bound and Worst are 0 unless the errors were measured.
	Error, Bound, Worst, Spread float64
}
