"""The loss of single rows: its value, slope and curvature in the scores.

Scores are (…, outputs, rows). Targets are values, or class numbers.

    squared    (f − y)² / 2
    logistic   log(1 + e^f) − y·f
    softmax    log Σₖ e^fₖ − f_y
"""

from itertools import combinations_with_replacement
from typing import Protocol

import numpy as np

from ..arrays import Floats, Ints
from ..progress import pulse
from .features.rows import Schema
from .matrices import Matrix
from .sparse_columns import SparseColumns


class Loss(Protocol):
    steepest: float  # no row's curvature is greater

    def value(self, scores: Floats, target: Floats) -> Floats: ...

    def total(self, scores: Floats, target: Floats) -> Floats:
        """The value summed over the rows, for each of a stack of models."""
        return self.value(scores, target).sum(axis=-1)

    def slope(self, scores: Floats, target: Floats) -> Floats: ...

    def sum_and_slope(self, scores: Floats, target: Floats) -> tuple[float, Floats]:
        """The summed value and the slope of one model, sharing their work."""

    def curvature(self, scores: Floats, columns: Matrix) -> Floats:
        """The summed Hessian in the weights, ordered by output and then by column."""

    def bend(self, slope: Floats, change: Floats) -> float:
        """The summed curvature along one change of the scores, where the slope is `slope`."""


class Squared(Loss):
    steepest = 1.0

    def value(self, scores: Floats, target: Floats) -> Floats:
        return (scores[..., 0, :] - target) ** 2 / 2

    def slope(self, scores: Floats, target: Floats) -> Floats:
        return scores - target

    def sum_and_slope(self, scores: Floats, target: Floats) -> tuple[float, Floats]:
        errors = scores - target
        return float(np.vdot(errors, errors)) / 2, errors

    def curvature(self, scores: Floats, columns: Matrix) -> Floats:
        return _gram(columns)

    def bend(self, slope: Floats, change: Floats) -> float:
        return float(np.vdot(change, change))


class Logistic(Loss):
    steepest = 0.25

    def value(self, scores: Floats, target: Floats) -> Floats:
        against = scores[..., 0, :] * (1 - 2 * target)
        return np.maximum(against, 0) + np.log1p(_exp(-np.abs(against)))

    def total(self, scores: Floats, target: Floats) -> Floats:
        return self._totals(scores[..., 0, :] * (1 - 2 * target))[0]

    def slope(self, scores: Floats, target: Floats) -> Floats:
        sign = 1 - 2 * target
        return sign * sigmoid(scores * sign)

    def sum_and_slope(self, scores: Floats, target: Floats) -> tuple[float, Floats]:
        sign = 1 - 2 * target
        total, odds, sums = self._totals(scores * sign)
        odds *= sign
        return float(total[0]), np.divide(odds, sums, out=odds)

    @staticmethod
    def _totals(against: Floats) -> tuple[Floats, Floats, Floats]:
        """Each model's summed loss, the odds against each row's class, and 1 + odds."""
        beyond, rows = 0.0, against.shape[-1]
        if not (most := np.abs(against).max()) <= 200:
            against, beyond = against.clip(-200, 200), np.maximum(against - 200, 0).sum(axis=-1)
        sums = 1 + (odds := np.exp(against, out=against))
        # Logarithms are most of the work, so one serves as many rows as cannot overflow. That will
        # not do for a loss near zero, which 1 + odds rounds away.
        if odds.size > 500:
            starts = np.arange(0, rows, int(700 // (min(200, most) + 1)))
            values = np.log(np.multiply.reduceat(sums, starts, axis=-1)).sum(axis=-1)
        if odds.size <= 500 or values.min() < 0.02 * rows:
            values = np.log1p(odds).sum(axis=-1)
        return values + beyond, odds, sums

    def curvature(self, scores: Floats, columns: Matrix) -> Floats:
        root = _exp(np.abs(scores) * -0.5)
        return _gram(columns, root[0] / (1 + root[0] ** 2))

    def bend(self, slope: Floats, change: Floats) -> float:
        wrong = np.abs(slope) * change
        return float(np.vdot(wrong, change) - np.vdot(wrong, wrong))


class Softmax(Loss):
    steepest = 0.5

    def value(self, scores: Floats, target: Floats) -> Floats:
        shifted = scores - scores.max(axis=-2, keepdims=True)
        own = shifted[..., target.astype(int), np.arange(len(target))]
        return np.log(_exp(shifted).sum(axis=-2)) - own

    def slope(self, scores: Floats, target: Floats) -> Floats:
        shares = np.ascontiguousarray(probabilities(scores))
        shares.ravel()[_places(target)] -= 1
        return shares

    def sum_and_slope(self, scores: Floats, target: Floats) -> tuple[float, Floats]:
        shifted, own = np.subtract(scores, scores.max(axis=0), order="C"), _places(target)
        odds = _exp(shifted)
        totals = odds.sum(axis=0)
        odds *= 1 / totals
        odds.ravel()[own] -= 1
        return float((np.log(totals) - shifted.take(own)).sum()), odds

    def curvature(self, scores: Floats, columns: Matrix) -> Floats:
        width, shares = columns.shape[0], probabilities(scores)
        if isinstance(columns, SparseColumns):
            blocks = np.empty((len(shares), width, len(shares), width))
            for a, b in combinations_with_replacement(range(len(shares)), 2):
                pulse()
                blocks[a, :, b] = blocks[b, :, a] = columns.gram(shares[a] * ((a == b) - shares[b]))
            return blocks.reshape(len(shares) * width, -1)
        flat = (shares[:, None] * columns).reshape(-1, columns.shape[1])
        hessian = -(flat @ flat.T)
        for start in range(0, len(hessian), width):
            own = slice(start, start + width)
            hessian[own, own] += flat[own] @ columns.T
        return hessian

    def bend(self, slope: Floats, change: Floats) -> float:
        weighted = slope + (slope < 0)  # the probabilities
        weighted *= change
        means = weighted.sum(axis=0)
        return float(np.vdot(weighted, change) - means @ means)


def loss_for(schema: Schema) -> Loss:
    if schema.classes is None:
        return Squared()
    return Logistic() if schema.outputs == 1 else Softmax()


def sigmoid(scores: Floats) -> Floats:
    return 1 / (1 + np.exp(np.minimum(np.maximum(-scores, -200), 200)))


def probabilities(scores: Floats) -> Floats:
    """(…, classes, rows)."""
    if scores.shape[-2] == 1:
        return np.concatenate([sigmoid(-scores), sigmoid(scores)], axis=-2)
    odds = _exp(scores - scores.max(axis=-2, keepdims=True))
    odds *= 1 / odds.sum(axis=-2, keepdims=True)
    return odds


def _gram(columns: Matrix, roots: Floats | None = None) -> Floats:
    """The columns' products with each other, once each row is multiplied by its root."""
    if isinstance(columns, SparseColumns):
        return columns.gram(np.ones(columns.shape[1]) if roots is None else roots**2)
    weighted = columns if roots is None else columns * roots
    return weighted @ weighted.T


def _places(target: Floats) -> Ints:
    """Of each row's own class, among flattened scores."""
    return target.astype(int) * len(target) + np.arange(len(target))


def _exp(negative: Floats) -> Floats:
    # Denormal numbers would slow every product that they enter a hundredfold.
    bounded = np.maximum(negative, -200)
    return np.exp(bounded, out=bounded)
