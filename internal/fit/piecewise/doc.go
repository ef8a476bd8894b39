// Package piecewise fits outputs of a few values that have kinks, jumps or peaks.
//
// A value's model is a tree. Its leaves are sparse polynomials, or a network, in
// warped coordinates, and its nodes take the larger or the smaller of two parts,
// their sum, or a blend by a third. Levenberg–Marquardt fits all its parameters
// together (train.go). The evidence, in Laplace's approximation, decides on each
// term (terms.go) and on each random change to the tree (search.go).
//
// # Trees
//
// A tree has up to 200 terms in all, and up to about 24 nodes of these kinds:
//
//   - Larger, smaller: max(a, b), min(a, b), for a kink.
//   - Blend: σ(g)·a + (1 − σ(g))·b, with the logistic σ, for a steep step or, once
//     g is large, a jump.
//   - Sum: a + b, for switches that act apart, which would otherwise multiply the
//     pieces.
//   - Exponential: ±exp(a), for power laws and peaks.
//
// Every coefficient has a normal prior with a variance of its own.
// Levenberg–Marquardt steps fit them all together, with the warps. A tree's cost
// is the negative logarithm of its evidence in Laplace's approximation, plus 2.5
// for each term, plus 3 and 4% of the runs for each node that joins two parts.
// That cost decides everything else.
//
// The search has these parts:
//
//   - Terms (terms.go). Adds and drops terms and warps by their evidence in the
//     linearised tree, as in sparse Bayesian learning.
//   - Cuts (directions.go, cuts.go, split.go). Screens level sets of likely
//     functions for a kink or a step: inputs and their products, the principal
//     curvatures, the tree's own pieces, the boundaries of earlier trees. The best
//     four are trained from a soft start.
//   - Search (search.go). Makes random moves while the cost falls. After each
//     batch it goes on from its three best trees, and grows a new one from a
//     single piece.
//   - Pruning (prune.go). Removes the nodes that do not pay.
//
// Residuals under 3% of the expected error count as none, so a piece gets no terms
// that a jump's error would hide. The nodes rest on up to 1,500 runs or rows, the
// terms on 12,000, and the coefficients on all.
//
// A derivative is one more row with heavy-tailed errors, and there are up to 600
// of those.
//
// # Small networks
//
// Four networks with tanh layers of 10 and 6 units are trained in the same way,
// with their weight decay set by the evidence. They share their warps. The core is
// the mean of the best three.
//
// # The estimate
//
// Random runs seldom fall in the sliver where a jump is misplaced, so a holdout
// alone would call such a fit nearly exact. A core therefore integrates the error
// that it expects, over points that are crowded into its steps and include the
// tops of its peaks. A value far outside all the runs' counts as wrong until a run
// confirms it. That figure is corrected by how the last fit fared on the new runs,
// and by how far they moved it. It may fall at most fivefold with a batch. A fit
// that moves far more than the new runs explain is used only once further runs
// confirm it.
//
// A jump may also have the wrong shape, which no run within its own layer shows.
// So over a quarter of the expected square lies beside it, where no run has been
// (jumps.go), and the next runs test that. With a jump the figure falls by at most
// a third with a batch, up to four times what it would otherwise be.
//
// The reported error is at least this estimate. It is often well above the true
// error just after the structure has been found, and on a straight jump.
package piecewise
