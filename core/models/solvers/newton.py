"""The exact optimum by steps over the rows, each to the minimum of a local quadratic model."""

import math

import numpy as np
from scipy.linalg import block_diag

from ...arrays import Floats
from ..features.scaling import Scaler
from ..shape import NARROW
from .least_squares import Unpenalized
from .local_model import LocalModel, Step, steps_left
from .loss_sums import RowLossSum
from .quasi_newton import QuasiNewton
from .reduced_rows import ReducedRows
from .ridge import WELL_POSED, ridge_directions
from .rough_steps import Outcome, RoughSteps
from .working_set import WorkingSet

Optimum = tuple[Floats, Floats]  # the weights in the basis, and the penalized terms' scaled ones

TOLERANCE = 1e-12  # of the decrease that a full step promises, against the cost
_QUICK = 30  # a step is quick if it cuts that promise by this factor
_LATE = 1e-4  # at λ = 0, only Newton's own steps from here on show whether there is an optimum
_SEPARATED = math.log(2)  # a summed loss below this leaves no row on the wrong side
_MOST_STEPS = 3000


class Newton:
    """Keeps its place, gradient and Hessian between calls: none of them depends on λ."""

    def __init__(
        self, training: ReducedRows, total: RowLossSum, start: Optimum, tolerance: float = TOLERANCE
    ) -> None:
        (weights, scaled), self._tolerance = start, tolerance
        self.training, self.total, self.weights, self.scaled = training, total, weights, scaled
        self.loss, self.gradient = total.value_and_gradient(weights)
        # A group with one class takes its intercept to infinity, and so the cost perhaps to zero.
        self._floor = 0.0 if total.design.schema.classes is None else 1e-6
        # Slow steps leave more undone than they promise; least squares is held to more digits.
        self._slow_margin = 1e-4 if total.design.schema.classes is None else 0.01
        self._model: LocalModel | None = None
        self._rough: RoughSteps | None = None

    def penalized(self, scaler: Scaler, kind: str, lam: float) -> Optimum:
        """The optimum at λ > 0. Every call must name the same scaler and penalty."""
        training, width, count = self.training, len(self.weights), self.total.count
        variances = scaler.variances[:width]
        # A large problem bears more: its Hessian only guides steps, and the cure is dear.
        steepest = count * variances.max() * (width / 100 if width > NARROW else width)
        if kind == "l2" and not steepest < WELL_POSED * lam:
            to_basis, to_scaled, _ = ridge_directions(training, scaler, width, lam)
            self._model = self._whitened(to_basis, to_scaled)
        elif self._model is None:
            directions = training.centered_directions(scaler.uncentered(width))
            self._model = (WorkingSet if kind == "l1" else QuasiNewton)(
                self.total, directions, variances
            )
        return self._approach(self._model, lam) or self._minimize(self._model, lam)

    def unpenalized(self) -> Floats | None:
        """The weights at λ = 0, or None if they have no optimum: the classes are separable."""
        training, free = self.training, self.training.free
        problem = Unpenalized(training, len(self.weights))
        if free + problem.rank >= self.total.count:
            return None
        model = self._whitened(problem.directions(), np.zeros((problem.size, problem.rank)))
        self._approach(model, 0.0)
        if self.loss < _SEPARATED:
            return None
        weights = self._minimize(model, 0.0)[0]
        # Short of an optimum, steps gain nothing any more and yet keep pushing some scores apart.
        last = (weights - self.weights).T
        push = max(np.abs(last @ columns).max() for columns, _ in self.total.blocks())
        if self.loss < _SEPARATED or push > 0.1:
            return None
        change = problem.least_norm(weights[free:]) - weights[free:]
        return weights + training.with_intercepts(change, fit_target=False)

    def _whitened(self, to_basis: Floats, to_scaled: Floats) -> QuasiNewton:
        """A model along directions whose scores have about unit length."""
        training = self.training
        lengths = np.append(training.summary.counts, np.ones(to_basis.shape[1]))
        to_scaled = np.hstack([np.zeros((len(to_scaled), training.free)), to_scaled])
        directions = training.centered_directions(block_diag(np.eye(training.free), to_basis))
        return QuasiNewton(self.total, directions, lengths / self.total.count, to_scaled)

    def _approach(self, model: LocalModel, lam: float) -> Optimum | None:
        """Take rough steps while they pay. Returns the optimum if they get there, at λ > 0."""
        if not (
            self.total.shape.has_rough_steps
            and (price := model.price(self.gradient, self.scaled, lam))
        ):
            return None
        rough = self._rough = self._rough or RoughSteps(
            self.total, model.directions, model.variances, isinstance(model, WorkingSet)
        )
        rough.begin(lam, price)
        while lam or self.loss >= _SEPARATED:
            cost = self.loss + lam * model.penalty(self.scaled)
            goal = max(cost, self._floor) * (self._tolerance * self._slow_margin if lam else _LATE)
            step, outcome = rough.round(self.weights, self.gradient, self.scaled, goal)
            if outcome is Outcome.ARRIVED and lam and step.promise < cost / 2:
                return self._moved(model, step.amounts)
            if self._advance(model, step, lam, cost) < 1 or outcome is Outcome.TOO_SLOW:
                break
        model.forget()
        return None

    def _minimize(self, model: LocalModel, lam: float) -> Optimum:
        """Step until the next step is too short to need checking. The optimum includes it."""
        promises = [math.inf]
        for _ in range(_MOST_STEPS):
            cost = self.loss + lam * model.penalty(self.scaled)
            step = model.step(self.weights, self.gradient, self.scaled, lam)
            quick = step.fresh or abs(step.promise) * _QUICK < promises[-1]
            goal = self._tolerance * max(cost, self._floor) * (1 if quick else self._slow_margin)
            promise = step.promise if step.fresh else abs(step.promise)
            done = promise <= goal
            if done and (step.fresh or lam):
                if lam and model.reach(step.amounts) > 1e-3:  # along a flat direction: check it
                    self._advance(model, step, lam, cost)
                    return self.weights, self.scaled
                break
            promises.append(promise)
            late = not lam and promise < _LATE * cost
            if done or (not quick and (late or model.is_spent(steps_left(promises, goal)))):
                model.forget()
                continue
            length = self._advance(model, step, lam, cost)
            if lam and step.fresh and not length:
                return self.weights, self.scaled
            if not lam and (self.loss < _SEPARATED or (step.fresh and not length)):
                break
            if length and not late:
                model.took(step.amounts, length)
            elif length < 1:
                model.forget()
        return self._moved(model, step.amounts)

    def _moved(self, model: LocalModel, amounts: Floats) -> Optimum:
        return (
            self.weights + model.directions.weights(amounts),
            self.scaled + model.scaled_step(amounts),
        )

    def _advance(self, model: LocalModel, step: Step, lam: float, cost: float) -> float:
        """Shorten the step until the cost falls. Returns the share taken."""
        # Rounding hides the last gains from the cost, though not from the gradient.
        noise, length = 0 if step.fresh else 1e-14 * cost, 1.0
        while step.promise > 0 and length > 1e-12:
            weights, scaled = self._moved(model, length * step.amounts)
            loss, gradient = self.total.value_and_gradient(weights)
            rise, hope = loss + lam * model.penalty(scaled) - cost, length * step.promise
            if rise < noise - 1e-4 * hope:
                self.weights, self.scaled = weights, scaled
                self.loss, self.gradient = loss, gradient
                return length
            if hope < (noise or self._tolerance * cost):
                break
            length *= min(0.5, max(0.1, hope / (2 * (rise + hope))))  # the parabola's minimum
        return 0.0
