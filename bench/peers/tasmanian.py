"""Drives an installed Tasmanian through the C interface of its shared library."""

import ctypes
from collections.abc import Iterator
from functools import partial

import numpy as np
from common import Array, Problem, Result, address, compile_c, fastest

MOST_RUNS = 2500

# For each model the rule, the refinement and the first level that reach its
# error with the fewest nodes.
SETTINGS = {
    "ishigami": ("max-lebesgue", "surplus", 4),
    "borehole": ("rleja-shifted", "surplus", 1),
    "wing": ("min-delta", "surplus", 1),
    "rational": ("min-delta", "estimated", 1),
    "rod": ("leja", "estimated", 1),
    "torus": ("leja", "amplitudes", 1),
}

# The relative sizes |j|^-4 of the torus model's modes, which give it better weights than any estimate.
TORUS_AMPLITUDES = np.sort(np.add.outer(np.arange(33) ** 2, np.arange(33) ** 2), None)[1:65] ** -2.0

# Python would take longer than a single point does, so C loops over them.
EACH = """
void each(void call(void *, const double *, double *), void *grid, const double *x, int n, int d, double *y) {
    for (int i = 0; i < n; i++) call(grid, x + i * d, y);
}
"""


class Grid:
    """A sequence grid, which is the kind that Tasmanian evaluates fastest."""

    def __init__(self, path: str, inputs: int, outputs: int, rule: str, level: int) -> None:
        self.api, self.inputs, self.outputs = ctypes.CDLL(path), inputs, outputs
        self.api.tsgConstructTasmanianSparseGrid.restype = ctypes.c_void_p
        self.api.tsgGetCandidateConstructionPointsVoidPntr.restype = ctypes.c_void_p
        self.handle = ctypes.c_void_p(self.api.tsgConstructTasmanianSparseGrid())
        self.call("MakeSequenceGrid", inputs, outputs, level, b"level", rule.encode(), None, None)
        self.nodes = Grid(path, 1, 0, rule, 45).points()[:, 0] if outputs else np.empty(0)

    def call(self, name: str, *arguments: object) -> int:
        return int(self.api["tsg" + name](self.handle, *arguments))

    def read(self, name: str, rows: int, columns: int) -> Array:
        result = np.empty((rows, columns))
        self.call(name, address(result))
        return result

    def __len__(self) -> int:
        return self.call("GetNumPoints")

    def points(self) -> Array:
        return self.read("GetPointsStatic", len(self), self.inputs)

    def surpluses(self) -> Array:
        return self.read("GetHierarchicalCoefficientsStatic", len(self), self.outputs)

    def evaluate(self, points: Array, out: Array | None = None) -> Array:
        out = np.empty((len(points), self.outputs)) if out is None else out
        self.call("EvaluateBatch", address(points), len(points), address(out))
        return out

    def candidates(self, kind: str, weights: Array | None) -> Array:
        integers = None if weights is None else address(np.round(100 * weights).astype(np.intc))
        found = ctypes.c_void_p(
            self.api.tsgGetCandidateConstructionPointsVoidPntr(self.handle, kind.encode(), -1, integers, None)
        )
        points = np.empty((self.call("GetCandidateConstructionPointsPythonGetNP", found), self.inputs))
        self.api.tsgGetCandidateConstructionPointsPythonStatic(found, address(points))
        self.api.tsgGetCandidateConstructionPointsPythonDeleteVect(found)
        return points

    def load(self, problem: Problem) -> None:
        """Runs the model at the points that lack values."""
        points = self.read("GetNeededPointsStatic", self.call("GetNumNeeded"), self.inputs)
        self.call("LoadNeededValues", address(problem.run(points)))

    def grow(self, problem: Problem, refinement: str) -> Iterator[None]:
        """Refines by surpluses, or along estimated weights or the torus model's, and yields after each step."""
        tolerance = 1.0
        while True:
            if self.call("GetNumNeeded"):
                self.load(problem)
                yield
            elif refinement == "surplus":
                tolerance /= 1.1
            else:
                break
            if refinement == "surplus":
                self.call("SetGlobalSurplusRefinement", ctypes.c_double(tolerance), -1, None)
        weights = None
        if refinement == "amplitudes":
            weights = np.concatenate([np.log(4 / TORUS_AMPLITUDES), np.full(self.inputs, -0.6)])
        self.call("BeginConstruction")
        while True:
            points = self.candidates("iptotal" if weights is None else "ipcurved", weights)[: 1 + len(self) // 25]
            self.call("LoadConstructedPoint", address(points), len(points), address(problem.run(points)))
            yield

    def time(self, batch: Array) -> tuple[float, float]:
        """Returns the times of the fastest call for a batch and for single points."""
        each, out = compile_c(EACH).each, np.empty((512, self.outputs))
        batches, singles = [], []
        for acceleration in (b"none", b"cpu-blas"):
            self.call("EnableAcceleration", acceleration)
            batches += [fastest(partial(self.evaluate, batch[:rows], out), rows) for rows in (64, len(out))]
            for call in (self.api.tsgEvaluate, self.api.tsgEvaluateFast):
                singles.append(fastest(partial(each, call, self.handle, address(batch), 256, self.inputs, address(out)), 256))
        return min(batches + singles), min(singles)


def measure(path: str, problem: Problem) -> tuple[list[Result], Grid]:
    """Returns a result for each error, from the first grid that reaches it, and the last grid."""
    rule, refinement, level = SETTINGS[problem.name]
    grid = Grid(path, problem.inputs, problem.outputs, rule, level)
    results: list[Result] = []
    goals = problem.goals
    for _ in grid.grow(problem, refinement):
        last = len(grid) >= MOST_RUNS
        if not last and problem.error(grid.evaluate, 300) > 2 * goals[0]:
            continue
        error = problem.error(grid.evaluate)
        if last or error <= goals[0]:
            results.append(Result("Tasmanian", len(grid), error, *grid.time(problem.batch)))
            goals = [goal for goal in goals if goal < error]
        if last or not goals:
            break
    return results, grid
