"""A polynomial, nested by Horner's rule, as C from CasADi and gcc."""

import re
from collections import defaultdict
from functools import partial
from itertools import product
from typing import Any

import casadi
import numpy as np
from common import BATCH, Array, Problem, Result, address, compile_c, fastest
from numpy.polynomial.legendre import leg2poly
from tasmanian import Grid

# gcc vectorises the batches across points: as they lie, or transposed in blocks.
LOOPS = """
static inline double at(const double *x, int stride) {
    double y, *results = &y;
    casadi_f0(&x, &results, 0, 0, stride);
    return y;
}

__attribute__((noipa, flatten)) static double one(const double *x) { return at(x, 1); }

void singles(const double *x, long n, double *y) {
    for (long i = 0; i < n; i++) y[i] = one(x + i * INPUTS);
}

__attribute__((flatten)) void rows(const double *restrict x, long n, double *restrict y) {
    for (long i = 0; i < (n & -32); i++) y[i] = at(x + i * INPUTS, 1);
}

__attribute__((flatten)) void blocks(const double *restrict x, long n, double *restrict y) {
    _Alignas(64) double columns[INPUTS * 32];
    for (; n >= 32; n -= 32, x += 32 * INPUTS, y += 32) {
        for (int i = 0; i < 32; i++)
            for (int j = 0; j < INPUTS; j++) columns[j * 32 + i] = x[i * INPUTS + j];
        for (int i = 0; i < 32; i++) y[i] = at(columns + i, 32);
    }
}
"""

Terms = list[tuple[list[int], float]]


def nest(terms: Terms, x: Any, nodes: Array, axis: int = 0) -> Any:
    """Sums terms in Newton's form, whose degrees before the axis agree."""
    if axis == x.numel():
        return terms[0][1]
    by_degree: dict[int, Terms] = defaultdict(list)
    for term in terms:
        by_degree[term[0][axis]].append(term)
    total = casadi.SX(0)
    for degree in range(max(by_degree), -1, -1):
        total = total * (x[axis] - nodes[degree]) + nest(by_degree[degree], x, nodes, axis + 1)
    return total


def measure_grid(grid: Grid, problem: Problem) -> list[Result]:
    """Times Tasmanian's interpolant."""
    nodes = grid.nodes
    degrees = np.abs(grid.points()[..., None] - nodes).argmin(-1)
    scales = np.array([np.prod(node - nodes[:k]) for k, node in enumerate(nodes)])
    coefficients = grid.surpluses()[:, 0] / scales[degrees].prod(1)
    return measure(list(zip(degrees.tolist(), coefficients.tolist())), nodes, problem)


def measure_series(series: Terms, problem: Problem) -> list[Result]:
    """Times a sum of orthonormal Legendre polynomials, rewritten in powers."""
    highest = max(max(degrees) for degrees, _ in series)
    powers = [leg2poly([0] * k + [np.sqrt(2 * k + 1)]) for k in range(highest + 1)]
    sums: dict[tuple[int, ...], float] = defaultdict(float)
    for degrees, coefficient in series:
        for exponents in product(*(range(k % 2, k + 1, 2) for k in degrees)):
            sums[exponents] += coefficient * np.prod([powers[k][m] for k, m in zip(degrees, exponents)])
    return measure([(list(exponents), c) for exponents, c in sums.items()], np.zeros(highest + 1), problem)


def measure(terms: Terms, nodes: Array, problem: Problem) -> list[Result]:
    x = casadi.SX.sym("x", problem.inputs)
    generator = casadi.CodeGenerator("polynomial")
    polynomial = nest(terms, x, nodes)
    generator.add(casadi.Function("polynomial", [x], [casadi.cse(polynomial)]))

    # CasADi's tests for null would stop the vectoriser. Its idle argument becomes the stride.
    source = re.sub(r"arg\[0\]\? arg\[0\]\[(\d+)\] : 0", r"arg[0][\1 * mem]", generator.dump())
    library = compile_c(source + LOOPS, f"-DINPUTS={problem.inputs}")

    def evaluate(loop: str, points: Array) -> Array:
        out = np.zeros(len(points))
        library[loop](address(points), len(points), address(out))
        return out

    def time(loop: str) -> float:
        out = np.empty(BATCH)
        full, idle = (partial(library[loop], address(problem.batch), n, address(out)) for n in (BATCH, 0))
        return fastest(full, BATCH) - fastest(idle, BATCH)

    def result(peer: str, loop: str) -> Result:
        return Result(peer, len(terms), problem.error(partial(evaluate, loop), 4 * BATCH), time(loop))

    plain = result("Horner C", "singles")
    plain.single = plain.batch
    return [plain, min((result("Vectorised C", loop) for loop in ("rows", "blocks")), key=lambda r: r.batch)]
