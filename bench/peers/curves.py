"""Tasmanian's error against its runs, under each of its adaptive strategies."""

import ctypes
from collections.abc import Iterator
from itertools import count, product

import numpy as np
from common import Problem, Result, address
from tasmanian import MOST_RUNS, Grid

RULES = ("leja", "min-delta", "rleja-shifted", "max-lebesgue")
TESTS = 2000


def hermite(grid: Grid, problem: Problem, deviation: float, weighted: bool) -> Iterator[None]:
    """Yields after making each larger Gauss-Hermite grid. These are not nested, and so cannot adapt."""
    weights = np.round(10 * np.log(4 / problem.importance()) if weighted else np.ones(problem.inputs)).astype(np.intc)
    zero, centres, rates = ctypes.c_double(0), np.zeros(problem.inputs), np.full(problem.inputs, 0.5 / deviation**2)
    for level in count(1):
        shape = (problem.inputs, problem.outputs, level, b"level", b"gauss-hermite", address(weights))
        grid.call("MakeGlobalGrid", *shape, zero, zero, None, None)
        grid.call("SetDomainTransform", address(centres), address(rates))
        grid.load(problem)
        yield


def measure(path: str, problem: Problem, deviation: float) -> list[Result]:
    """Returns a result for every step of every strategy. A deviation says that the inputs are normal."""
    results = []

    def follow(strategy: str, grid: Grid, steps: Iterator[None]) -> None:
        for _ in steps:
            results.append(Result(strategy, len(grid), problem.error(grid.evaluate, TESTS), 0))
            if len(grid) >= MOST_RUNS or results[-1].error < 1e-13:
                return

    for rule, refinement, level in product(RULES, ("surplus", "estimated"), (1, 2)):
        grid = Grid(path, problem.inputs, problem.outputs, rule, level)
        follow(f"{rule}, {refinement}, from level {level}", grid, grid.grow(problem, refinement))
    for weighted in (False, True) if deviation else ():
        follow("gauss-hermite" + ", weighted" * weighted, grid, hermite(grid, problem, deviation, weighted))
    return results
