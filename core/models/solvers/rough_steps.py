"""Steps without a Hessian: L-BFGS, under L1 among weights that keep their signs.

They track only how the gradient changes, and in single precision, which halves the work. The error
is a tiny share of the distance gone, so the caller measures the gradient anew between rounds.
"""

import math
from enum import Enum, auto

import numpy as np

from ...arrays import Floats
from ...progress import pulse
from ..matrices import Matrix
from .directions import Directions
from .local_model import Step, steps_left
from .loss_sums import RowLossSum
from .secants import Secants

_ROUND = 1e-10  # the fall in the squared gradient that single precision can follow
_SIGNS_FOUND = 1e-6  # under L1, the fall in the promise from which exact steps are quick
_UNBALANCED = 1e-10  # under L1, of λ. It also bounds the share of the cost that is left to gain.


class Outcome(Enum):
    ARRIVED = auto()
    GO_ON = auto()
    TOO_SLOW = auto()


class RoughRows:
    """Products with the columns, in a `unit` that keeps them within single precision's range."""

    def __init__(self, columns: Matrix, unit: float) -> None:
        self._columns, self._unit = columns, np.float64(unit)

    def scores(self, weights: Floats) -> Floats:
        return self._rough(weights).T @ self._columns * self._unit

    def gradient(self, errors: Floats) -> Floats:
        pulse()
        return self._columns @ self._rough(errors).T * self._unit

    def _rough(self, values: Floats) -> Floats:
        # Denormal numbers would slow the product a hundredfold.
        rough = (values * (1 / self._unit)).astype(np.float32)
        rough += 1e-20
        return rough


class RoughSteps:
    def __init__(
        self, total: RowLossSum, directions: Directions, variances: Floats, is_lasso: bool
    ) -> None:
        self._total, self._directions, self._is_lasso = total, directions, is_lasso
        self._outputs = outputs = total.shape.outputs
        self._diagonal = (
            total.count * min(total.loss.steepest, 1 / outputs) * variances.repeat(outputs)
        )
        self._penalized = np.arange(len(self._diagonal)) >= directions.free * outputs
        self._secants, self._target = Secants(len(self._diagonal)), total.rows.target
        self._lams, self._price = np.zeros(len(self._diagonal)), 0.0
        self.promises: list[float] = []  # of each step at this λ

    def begin(self, lam: float, price: float) -> None:
        """Turn to a new λ, at which exact steps would cost `price` of these."""
        lams, self._price, self.promises = lam * self._penalized, price, []
        if self._is_lasso:
            self._secants.clear()
        else:
            self._secants.add_curvature(lams - self._lams)
        self._lam, self._lams, self._ridge = lam, lams, lams * (not self._is_lasso)
        diagonal = self._diagonal + self._ridge
        self._inverse = (1 / np.where(diagonal > 0, diagonal, np.inf)).__mul__

    @np.errstate(over="ignore", invalid="ignore")
    def round(
        self, weights: Floats, gradient: Floats, scaled: Floats, goal: float
    ) -> tuple[Step, Outcome]:
        """All steps of one round as one. At λ = 0, the `scaled` weights do not matter."""
        total, directions, shape = self._total, self._directions, (-1, self._outputs)
        start = np.zeros(len(self._lams))
        if self._lam:
            start[self._penalized] = scaled.ravel()
        now, slope = start, directions.of(gradient).ravel() + self._ridge * start
        rows = RoughRows(total.rough_columns, math.sqrt(goal / total.count) or 1.0)
        scores = rows.scores(weights)
        errors, gain, steepest = total.loss.slope(scores, self._target), 0.0, 0.0
        last = None
        while True:
            pull, step = self._propose(now, slope, last)
            promise, steepness = float(pull @ step), float(pull @ self._inverse(pull))
            steepest = max(steepest, steepness)
            is_over = steepness < _ROUND * steepest
            if outcome := Outcome.GO_ON if is_over else self._judge(pull, promise, goal):
                break
            change = rows.scores(directions.weights(step.reshape(shape)))
            length, scores, moved = self._search(step, promise, scores, change, errors)
            step *= length
            rise = directions.of(rows.gradient(moved - errors)).ravel() + self._ridge * step
            if not math.isfinite(rise @ step):  # beyond single precision
                outcome = Outcome.TOO_SLOW
                break
            now, slope, errors, last = now + step, slope + rise, moved, (step, rise)
            gain += length * promise / 2
        if outcome is Outcome.ARRIVED:
            now = now + step
        amounts = (now - start).reshape(shape)
        if self._outputs > 1 and not self._is_lasso:  # only rounding moves what all classes share
            amounts -= amounts.mean(axis=1, keepdims=True)
        return Step(amounts, gain, fresh=False), outcome

    def _propose(
        self, now: Floats, slope: Floats, last: tuple[Floats, Floats] | None
    ) -> tuple[Floats, Floats]:
        """The steepest way down and the step, given the last step and its change in slope."""
        secants, lams = self._secants, self._lams
        if not self._is_lasso:
            if last:
                secants.add(*last)
            return (pull := -slope), secants.solve(pull, self._inverse, rescale=True)
        signs = np.sign(np.where(now, now, -slope * (np.abs(slope) > lams)))
        moving, held = np.abs(signs), lams * signs
        if last:
            secants.add(last[0] * moving, last[1] * moving)
        pull = (slope + held) * -moving
        for _ in range(2):
            step = secants.solve(pull, self._inverse, rescale=True) * moving
            step = np.where((now + step) * held < 0, -now, step)
            if pull @ step > 0:
                break
            secants.clear()
        return pull, step

    def _judge(self, pull: Floats, promise: float, goal: float) -> Outcome | None:
        if promise <= goal and self._is_balanced(pull, goal):
            return Outcome.ARRIVED
        (promises := self.promises).append(promise)
        taken, price = len(promises), self._price
        if not promise > 0 or taken > 3 * price + 100 * self._is_lasso:
            return Outcome.TOO_SLOW
        is_ready = promise < _SIGNS_FOUND * promises[0] if self._is_lasso else taken > price / 2
        if is_ready and taken % 4 == 0 and steps_left(promises, goal) > price:
            return Outcome.TOO_SLOW
        return None

    def _is_balanced(self, pull: Floats, goal: float) -> bool:
        """Whether the penalty alone proves that little is left to gain, however flat the loss."""
        if self._is_lasso:
            return bool(np.abs(pull).max() <= _UNBALANCED * self._lam)
        return not self._lam or bool(pull @ pull <= 1e4 * goal * self._lam)

    def _search(
        self, step: Floats, promise: float, scores: Floats, change: Floats, errors: Floats
    ) -> tuple[float, Floats, Floats]:
        """How far to go along a step, and the scores and the loss's slopes there."""
        loss, ridge = self._total.loss, float(self._ridge * step @ step)
        length = promise / max(loss.bend(errors, change) + ridge, promise / 100)
        if self._is_lasso and length > 0.6:  # only a whole step ends on exact zeros
            length = 1.0
        while True:
            moved = loss.slope(there := scores + length * change, self._target)
            rise = float(np.vdot(moved, change)) - float(np.vdot(errors, change)) + length * ridge
            if not rise > 1.7 * promise or length < 1e-6:
                return length, there, moved
            length *= promise / rise
