"""The loss of single rows: its value, slope and curvature in the scores.

Scores are (…, outputs, rows). Targets are values, or class numbers.

    squared    (f − y)² / 2
    logistic   log(1 + e^f) − y·f
    softmax    log Σₖ e^fₖ − f_y
"""

import math
from typing import Protocol

import numpy as np
from scipy import sparse

from ..arrays import Floats, Ints
from .features.rows import Schema
from .matrices import Matrix, dense


class Loss(Protocol):
    steepest: float  # no row's curvature is greater

    def value(self, scores: Floats, target: Floats) -> Floats: ...

    def slope(self, scores: Floats, target: Floats) -> Floats: ...

    def sum_and_slope(self, scores: Floats, target: Floats) -> tuple[float, Floats]:
        """The summed value and the slope of one model, sharing their work."""

    def curvature(self, scores: Floats, columns: Matrix) -> Matrix:
        """The summed Hessian in the weights, ordered by output and then by column."""

    def bend(self, slope: Floats, change: Floats) -> float:
        """The summed curvature along one change of the scores, where the slope is `slope`."""


class Squared:
    steepest = 1.0

    def value(self, scores: Floats, target: Floats) -> Floats:
        return (scores[..., 0, :] - target) ** 2 / 2

    def slope(self, scores: Floats, target: Floats) -> Floats:
        return scores - target

    def sum_and_slope(self, scores: Floats, target: Floats) -> tuple[float, Floats]:
        errors = scores - target
        return float(np.vdot(errors, errors)) / 2, errors

    def curvature(self, scores: Floats, columns: Matrix) -> Matrix:
        return columns @ columns.T

    def bend(self, slope: Floats, change: Floats) -> float:
        return float(np.vdot(change, change))


class Logistic:
    steepest = 0.25

    def value(self, scores: Floats, target: Floats) -> Floats:
        against = scores[..., 0, :] * (1 - 2 * target)
        return np.maximum(against, 0) + np.log1p(_exp(-np.abs(against)))

    def slope(self, scores: Floats, target: Floats) -> Floats:
        sign = 1 - 2 * target
        return sign * sigmoid(scores * sign)

    def sum_and_slope(self, scores: Floats, target: Floats) -> tuple[float, Floats]:
        sign = 1 - 2 * target
        against, beyond = scores * sign, 0.0
        if (most := np.abs(against).max()) > 200:
            against, beyond = against.clip(-200, 200), np.maximum(against - 200, 0).sum()
        odds = np.exp(against, out=against)
        totals = 1 + odds
        # Logarithms are most of the work, but 1 + odds rounds away a loss that is near zero.
        value = _log_of_product(totals[0], min(most, 200) + 1) if odds.size > 500 else 0
        if value < 0.02 * odds.size:
            value = np.log1p(odds).sum()
        odds *= sign
        return float(value + beyond), np.divide(odds, totals, out=odds)

    def curvature(self, scores: Floats, columns: Matrix) -> Matrix:
        root = _exp(np.abs(scores) * -0.5)
        weighted = columns * (root / (1 + root * root))
        return weighted @ weighted.T

    def bend(self, slope: Floats, change: Floats) -> float:
        wrong = np.abs(slope) * change
        return float(np.vdot(wrong, change) - np.vdot(wrong, wrong))


class Softmax:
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

    def curvature(self, scores: Floats, columns: Matrix) -> Matrix:
        width, shares = columns.shape[0], probabilities(scores)
        if isinstance(columns, np.ndarray):
            flat = (shares[:, None] * columns).reshape(-1, columns.shape[1])
        else:
            flat = sparse.vstack([columns * share for share in shares], format="csr")
        hessian = -dense(flat @ flat.T)
        for start in range(0, len(hessian), width):
            own = slice(start, start + width)
            hessian[own, own] += dense(flat[own] @ columns.T)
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


def _places(target: Floats) -> Ints:
    """Of each row's own class, among flattened scores."""
    return target.astype(int) * len(target) + np.arange(len(target))


def _log_of_product(factors: Floats, greatest_log: float) -> float:
    """With one logarithm for as many factors as can be multiplied without overflow."""
    count = int(700 // greatest_log) if greatest_log > 43 else 16
    whole = len(factors) // count * count
    products = factors[:whole].reshape(count, -1).prod(axis=0)
    return float(np.log(products).sum()) + math.log(math.prod(factors[whole:].tolist()))


def _exp(negative: Floats) -> Floats:
    # Denormal numbers would slow every product that they enter a hundredfold.
    bounded = np.maximum(negative, -200)
    return np.exp(bounded, out=bounded)
