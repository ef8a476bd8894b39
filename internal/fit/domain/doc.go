// Package domain finds where within its ranges a surrogate should not answer.
// Each finding is a [surrogate.Core] that is positive there.
//
//   - [Improbable] is where the inputs' law has next to no probability (tails.go).
//   - A [Boundary] parts a model's failures from its runs (boundary.go).
//   - [Rim] is around the failures of a build that expects none (rim.go).
//   - [Projection.Beyond] is past the runs along learned directions (projection.go).
//   - [Table.Remote] is where a table's rows leave its fit in doubt (table.go, risk.go, levels.go).
//     It cuts gaps out of single coordinates (gaps.go), and then shapes the rest (shape.go, ellipsoids.go).
//
// A boundary and a table share a classifier of few terms (classifier.go, train.go, search.go).
//
// # Where the model fails
//
// The boundary is the largest or the least of up to six sparse polynomials, fitted
// by logistic regression to the fitted runs and the places of all failures. Terms
// and pieces are chosen by their Bayesian evidence. Any run may also fail by
// chance, and a boundary must be 20 times likelier than chance alone.
//
// The build spends runs on the boundary, typically 30 to 200 within "max_runs":
//
//   - Runs go where the side is least certain, until 0.5% of the inputs are
//     expected on the wrong one. With a tolerance, the fit comes first.
//   - A run beside a lone failure tells a flaky solver from a small region.
//
// They stop once a quarter of "max_runs" has failed. If over 1% is then still in
// doubt, a note says so. A region that no run has met stays unknown, and so does
// one of many small patches.
//
// Without "skip", only runs on the rim of the law may fail, and so few place no
// boundary. [Rim] cuts each off without a further run: by a plane across each
// coordinate in which it lies beyond all working runs, and one across the line
// from the law's centre; or, if no such plane will do, by a ball. A cut reaches
// nearly to the working runs, but takes at most 10⁻⁴ of the law.
//
// # Along learned directions
//
// A polynomial in a few projections is known only in the cloud of its runs. A point
// is refused where the projection is clamped, and outside the least ellipsoid of
// the projections' covariance that holds the runs. For a model it also holds the
// points at which the fit was examined, and all but 10⁻⁴ of a normal law.
//
// # Far from a table's rows
//
// A miss matters from ten times the error on, but not below a tenth of the spread,
// and always from half of it. A point lacks support if one of these signs reaches
// that size, and is well above what it is at the rows:
//
//   - The error that the fit expects. It shows terms that the rows barely
//     determine.
//   - The fit's distance from a Gaussian process of the rows, plus 2.5 of that
//     one's deviations. It shows distance along inputs that have an effect.
//   - The leverage of all terms up to degree 2. It shows terms that vanish on the
//     rows: x − y on a line, x·y if one input varies at a time.
//   - How far the value lies outside all of the rows', in units of their range. It
//     shows a long extrapolation, even of a straight line.
//
// An input with two values in the rows is refused between them, since no curve
// would show. So is one with three and an effect, since a step looks like a line.
//
// The limit is the first of these that leaves 0.3% of expected misses: gaps cut
// out of single inputs; polynomials as above; or a union of up to 64 ellipsoids,
// for thin sets such as trajectories. If that leaves over 3%, as on a curved surface,
// a limit on the leverage joins it (quadrics.go). The limit holds the rows, or 20,000 of
// a larger table, with room for fresh ones. A note gives the share of the inputs
// that is answered, and names inputs that are answered only at their levels. If over
// 1% of misses is left, another says that the rows cannot decide all answers.
//
// What leaves no trace in the rows is missed: a kink just beyond them, or a wave
// that is zero at every level.
//
// # Improbable points
//
// With the inputs' normal scores z and their correlations R, a point is refused
// where zᵀR⁻¹z is too large: above 47 for 2 inputs, 64 for 10 and 189 for 100.
// Ordinary points are refused no more often than the ranges refuse them, twice in
// 10⁹ for each input. One input may be six deviations out while the others are
// ordinary.
//
// That is exact for normal and lognormal laws. Another law's score is understated
// by a straight line, and a correlated group of such laws gets an ellipsoid around
// its probable points. Both err towards answering.
package domain
