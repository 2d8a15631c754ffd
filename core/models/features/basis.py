"""Polynomials that stay well-conditioned on any input, however skewed or far from zero.

    N₀ = 1,    Nₖ₊₁(x) = Nₖ(x) · (x − nodeₖ) / stepₖ

This is Newton's basis on Leja points: each node is the training value at which the polynomial so
far is largest, and each step scales that to 1. Products of differences lose no digits, and an
input with k distinct values makes Nₖ exactly zero on its rows.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...arrays import Floats, Ints
from ...progress import pulse

_ROUNDING = 4 * np.finfo(float).eps
_UNBUFFERED = 128  # NumPy copies shorter rows into a buffer, which costs more than it saves
_CACHED_CELLS = 40_000  # what fits in the processor's cache, with its scratch space


@dataclass(frozen=True, eq=False)
class Basis:
    nodes: Floats  # inputs × degree
    steps: Floats
    distinct: Ints  # distinct values of each input, counted up to degree + 1

    @classmethod
    def learn(cls, numbers: Floats, ranges: Floats, degree: int) -> "Basis":
        inputs, rows = numbers.shape
        nodes, steps = np.empty((inputs, degree + 1)), np.empty((inputs, degree))
        sampled = min(500, max(15, 10_000 // max(inputs, 1)))
        sample = np.sort(numbers[:, :: max(1, rows // sampled)])
        nodes[:, 0] = sample[:, sample.shape[1] // 2]
        low, high = ranges
        nodes[:, 1] = np.where(high - nodes[:, 0] > nodes[:, 0] - low, high, low)
        steps[:, 0] = np.abs(nodes[:, 1] - nodes[:, 0])
        batch = max(1, _CACHED_CELLS // rows)
        for own in (
            slice(first, first + batch) for first in range(0, inputs * (degree > 1), batch)
        ):
            pulse()
            _choose_nodes(numbers[own], nodes[own], steps[own])
        # Values that differ by rounding alone, like 0.3 and 0.1 + 0.2, count as one.
        chosen = nodes.T.copy()  # with inputs last, NumPy's loops are long
        close = np.abs(chosen[:, None] - chosen) <= _ROUNDING * np.abs(chosen)
        repeats = (close & np.tri(degree + 1, k=-1, dtype=bool)[..., None])[1:].any(axis=1).T
        spent = np.logical_or.accumulate(repeats | (steps == 0), axis=1)
        steps = np.where(spent, np.where(spent[:, :1], 1.0, steps[:, :1]), steps)
        return cls(nodes[:, :-1], steps, degree + 1 - spent.sum(axis=1))

    @classmethod
    def of_powers(cls, centers: Floats, spreads: Floats, degree: int) -> "Basis":
        """The plain powers of (x − center) / spread."""
        ones = np.ones(degree)
        return cls(
            np.outer(centers, ones), np.outer(spreads, ones), np.full(len(centers), degree + 1)
        )

    def at(self, degree: int) -> "Basis":
        distinct = np.minimum(self.distinct, degree + 1)
        return Basis(self.nodes[:, :degree], self.steps[:, :degree], distinct)

    def values(self, numbers: Floats) -> Floats:
        """A row of ones, then N₁ of every input, then N₂ of every input and so on."""
        (inputs, degree), rows = self.nodes.shape, numbers.shape[1]
        table = np.empty((1 + degree * inputs, rows))
        table[0], ratios = 1, table[1:].reshape(degree, inputs, rows)
        with np.errstate():  # which also restores the buffer's size
            np.setbufsize(_UNBUFFERED)
            np.subtract(numbers, self.nodes.T[:, :, None], out=ratios)
            ratios /= self.steps.T[:, :, None]
        for power in range(1, degree):  # several times faster than cumprod on this axis
            ratios[power] *= ratios[power - 1]
        return table

    def from_powers(self, centers: Floats, spreads: Floats) -> Floats:
        """[input, j, k]: how much of Nⱼ is in uᵏ, where u = (x − center) / spread."""
        nodes, steps, table = self._in_units(centers, spreads)
        for last, power in pairwise(table.transpose(2, 0, 1)[: nodes.shape[1] + 1]):
            np.multiply(last[:, :-1], nodes, out=power[:, :-1])
            power[:, 1:] += last[:, :-1] * steps
        return table

    def to_powers(self, centers: Floats, spreads: Floats) -> Floats:
        """[input, k, j]: how much of uᵏ is in Nⱼ."""
        nodes, steps, table = self._in_units(centers, spreads)
        for j in range(nodes.shape[1]):
            table[:, 1:, j + 1] = table[:, :-1, j]
            table[:, :, j + 1] -= table[:, :, j] * nodes[:, j, None]
            table[:, :, j + 1] /= steps[:, j, None]
        return table

    def _in_units(self, centers: Floats, spreads: Floats) -> tuple[Floats, Floats, Floats]:
        inputs, degree = self.nodes.shape
        table = np.zeros((max(inputs, 1), degree + 1, degree + 1))
        table[:, 0, 0] = 1
        if not inputs:
            return np.empty((1, 0)), np.empty((1, 0)), table
        nodes = (self.nodes - centers[:, None]) / spreads[:, None]
        return nodes, self.steps / spreads[:, None], table


def _choose_nodes(numbers: Floats, nodes: Floats, steps: Floats) -> None:
    """Fill in the steps after the first, and the nodes after the second."""
    each, size = np.arange(len(numbers)), numbers - nodes[:, :1]
    scratch = np.empty_like(size)
    for power in range(1, steps.shape[1]):
        size /= np.maximum(steps[:, power - 1, None], 1e-300)
        size *= np.subtract(numbers, nodes[:, power, None], out=scratch)
        peak = np.abs(size, out=size).argmax(axis=1)
        nodes[:, power + 1], steps[:, power] = numbers[each, peak], size[each, peak]
