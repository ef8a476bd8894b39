"""Fits and times the peers on each problem that the Go program sends."""

import json
import os
import sys
from functools import partial
from importlib.util import find_spec

import curves
import horner
import numpy as np
import openturns as ot
import tasmanian
from common import Array, Problem, Result, fastest, send


def openturns(problem: Problem) -> Result:
    """Fits a sparse chaos by LARS to ever more Sobol' points, until it reaches the error."""
    ot.ResourceMap.SetAsString("LeastSquaresMetaModelSelection-DecompositionMethod", "Cholesky")
    # Listing the basis takes minutes in many inputs, so only the important ones are kept.
    kept = np.argsort(-problem.importance())[:16]
    law = ot.JointDistribution([ot.Uniform(-1, 1)] * len(kept))
    order = ot.HyperbolicAnisotropicEnumerateFunction(len(kept), 0.75)
    basis = ot.OrthogonalProductPolynomialFactory([ot.LegendreFactory()] * len(kept), order)
    selection = ot.LeastSquaresMetaModelSelectionFactory(ot.LARS(), ot.CorrectedLeaveOneOut())

    def on_kept(chaos: ot.Function, points: Array) -> Array:
        return np.array(chaos(points[:, kept]))

    for runs in (250, 500, 1000):
        points = ot.LowDiscrepancyExperiment(ot.SobolSequence(), law, runs).generate()
        full = np.zeros((runs, problem.inputs))
        full[:, kept] = points
        values = ot.Sample(problem.run(full))
        terms = ot.FixedStrategy(basis, 3 * runs // 2)
        algorithm = ot.FunctionalChaosAlgorithm(points, values, law, terms, ot.LeastSquaresStrategy(selection))
        algorithm.run()
        chaos = algorithm.getResult().getComposedMetaModel()
        if (error := problem.error(partial(on_kept, chaos), 4000)) <= problem.goals[-1]:
            break
    batch = ot.Sample(problem.batch[:512, kept])
    return Result("OpenTURNS", runs, error, fastest(lambda: chaos(batch), len(batch)))


def smolyax(problem: Problem, runs: int) -> Result:
    """Interpolates at Leja nodes, told the inputs' importance, since it does not adapt."""
    from smolyax import indices, interpolation, nodes

    weights = np.log(4 / problem.importance())
    order, rows = np.argsort(weights), 512 if problem.outputs == 1 else 32

    def model(point: Array) -> Array:
        return problem.run(np.asarray(point)[None, np.argsort(order)])[0, :]

    interpolant = interpolation.SmolyakBarycentricInterpolator(
        node_gen=nodes.Leja(dim=problem.inputs),
        k=weights[order],
        t=indices.find_approximate_threshold(weights[order], runs, True),
        d_out=problem.outputs,
        f=model,
    )
    error = problem.error(lambda points: interpolant(points[:, order]), rows)
    time = fastest(lambda: interpolant(problem.batch[:rows]).block_until_ready(), rows)
    return Result("smolyax", interpolant.n_f_evals, error, time)


def openblas(terms: int, rank: int, outputs: int) -> list[Result]:
    """Times the decoder's product alone, and behind a dense one for the coefficients."""
    random = np.random.default_rng(1)

    def product(rows: int, depth: int, columns: int) -> float:
        a, b, c = random.random((rows, depth)), random.random((depth, columns)), np.empty((rows, columns))
        return fastest(lambda: np.dot(a, b, out=c), rows)

    def times(depth: int, columns: int) -> Array:
        return np.array([product(1024, depth, columns), product(1, depth, columns) - product(1, 2, 2)])

    decoder, core = times(rank, outputs), times(terms, rank)
    return [Result("OpenBLAS, decoder only", 0, 0, *decoder), Result("OpenBLAS, both products", 0, 0, *(decoder + core))]


def compare(problem: Problem) -> list[Result]:
    results: list[Result] = []
    runs = 1000
    if (path := os.environ.get("TASMANIAN_LIBRARY")) and "Tasmanian" not in problem.skipped:
        results, grid = tasmanian.measure(path, problem)
        runs = len(grid)
        if problem.outputs == 1:
            results += horner.measure_grid(grid, problem)
    if problem.outputs == 1 and "OpenTURNS" not in problem.skipped:
        results.append(openturns(problem))
    if find_spec("smolyax") and "smolyax" not in problem.skipped:
        results.append(smolyax(problem, runs))
    return results


if __name__ == "__main__":
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    for line in sys.stdin.buffer:
        header = json.loads(line)
        if "rank" in header:
            send(results=openblas(**header))
        elif "series" in header:
            send(results=horner.measure_series(header["series"], Problem(header)))
        elif "deviation" in header:
            send(results=curves.measure(os.environ["TASMANIAN_LIBRARY"], Problem(header), header["deviation"]))
        else:
            send(results=compare(Problem(header)))
