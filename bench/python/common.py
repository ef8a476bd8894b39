"""What the peers share: the problem that the Go program poses, and timing."""

import ctypes
import json
import os
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

BATCH = 1024


@dataclass
class Result:
    """A peer's surrogate, with its nanoseconds a point. 0 means not measured."""

    peer: str
    runs: int
    error: float
    batch: float
    single: float = 0


def send(**message: object) -> None:
    print(json.dumps(message, default=asdict), flush=True)


def receive(rows: int, columns: int) -> Array:
    return np.frombuffer(sys.stdin.buffer.read(8 * rows * columns)).reshape(rows, columns)


class Problem:
    """A model on the cube [-1, 1]^inputs, and the errors to reach, largest first."""

    def __init__(self, header: dict[str, Any]) -> None:
        self.name: str = header["name"]
        self.inputs: int = header["inputs"]
        self.outputs: int = header["outputs"]
        self.goals: list[float] = header.get("goals", [])
        self.skipped: list[str] = header.get("skip") or []
        self.points = receive(header["tests"], self.inputs)
        self.values = receive(header["tests"], self.outputs)
        self.batch = np.random.default_rng(1).uniform(-1, 1, (BATCH, self.inputs))

    def run(self, points: Array) -> Array:
        send(run=points.tolist())
        return receive(len(points), self.outputs)

    def error(self, evaluate: Callable[[Array], Any], most: int | None = None) -> float:
        """Measures the error at the first so many test points, or at all."""
        truth = self.values[:most]
        residual = np.reshape(evaluate(self.points[:most]), truth.shape) - truth
        return float(np.linalg.norm(residual) / np.linalg.norm(truth - truth.mean(0)))

    def importance(self) -> Array:
        """Returns how far each input moves the model, relative to the one that does most."""
        bases, swaps = self.points[:8, None], self.points[8:16, None]
        moved = np.where(np.eye(self.inputs), swaps, bases).reshape(-1, self.inputs)
        changes = self.run(moved).reshape(8, self.inputs, -1) - self.values[:8, None]
        moves: Array = np.sqrt(np.sum(changes**2, axis=(0, 2)))
        return moves / float(moves.max())


def fastest(call: Callable[[], object], points: int) -> float:
    """Returns the nanoseconds a point of the quickest of many calls."""
    timer = timeit.Timer(call)
    first = timer.timeit(1)
    return 1e9 * min(timer.repeat(min(max(int(0.2 / first), 3), 50_000), 1)) / points


def address(array: NDArray[Any]) -> ctypes.c_void_p:
    return array.ctypes.data_as(ctypes.c_void_p)


def compile_c(source: str, *flags: str) -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        library = str(Path(folder, "library.so"))
        target = ["-march=native", *os.environ["PEERS_CFLAGS"].split()]
        command = ["gcc", "-O3", *target, "-shared", "-fPIC", *flags, "-o", library, "-xc", "-"]
        subprocess.run(command, input=source, text=True, check=True)
        return ctypes.CDLL(library)
