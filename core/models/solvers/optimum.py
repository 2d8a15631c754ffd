"""The exact optimum at any degree and λ, by the solver that the loss and the penalty call for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...arrays import Floats
from ...messages import InputError, tr
from ...progress import tracked
from ..features.scaling import Scaler
from ..spec import MAX_DEGREE, Spec
from .lasso import Lasso
from .least_squares import Unpenalized
from .newton import TOLERANCE, Newton, Optimum
from .reduced_rows import ReducedRows
from .ridge import benign_equations, ridge

SEPARABLE_LAM = 1e-6

# From degrees, their widths and λ to weights of shape degrees × λ × columns × outputs.
_Method = Callable[[Sequence[int], list[int], Floats], Optimum]


@dataclass(frozen=True)
class Optima:
    """One optimum for each degree and, within it, each λ. Lower degrees are padded with zeros."""

    weights: Floats  # optima × columns × outputs, in the basis
    scaled: Floats  # optima × penalized terms × outputs; not filled in at λ = 0


class Solver:
    """Finds optima for one spec's scaling and penalty, starting each from the nearest known."""

    def __init__(self, training: ReducedRows, spec: Spec, tolerance: float = TOLERANCE) -> None:
        self.training, self.spec, self._tolerance = training, spec, tolerance
        self._known: dict[tuple[int, float], Optimum] = {}
        self._separable_from = MAX_DEGREE + 1

    def solve(self, degrees: Sequence[int], lams: Sequence[float]) -> Optima:
        training, values = self.training, np.array(lams, dtype=float)
        _columns = training.summary.keep_columns()
        widths = [training.design.width_at(degree) for degree in degrees]
        positive, (penalized, unpenalized) = values > 0, self._methods(values)
        if penalized == unpenalized or positive.all():
            found = penalized(degrees, widths, values)
        elif not positive.any():
            found = unpenalized(degrees, widths, values)
        else:
            parts = (
                penalized(degrees, widths, values[positive]),
                unpenalized(degrees, widths, values[~positive]),
            )
            order = np.argsort(np.argsort(~positive, kind="stable"))
            weights, scaled = (
                np.concatenate(x, axis=1)[:, order] for x in zip(*parts, strict=True)
            )
            found = weights, scaled
        count = len(degrees) * len(lams)
        return Optima(*(x.reshape(count, *x.shape[2:]) for x in found))

    def is_separable(self, degree: int) -> bool:
        """Whether the classes are separable. Known once λ = 0 has been solved at this degree."""
        return degree >= self._separable_from

    def _methods(self, lams: Floats) -> tuple[_Method, _Method]:
        """The quickest exact method for these values of λ: above 0, and at 0."""
        spec, training = self.spec, self.training
        if spec.classifies:
            return self._by_steps, self._by_steps
        if training.summary.reduced:
            return self._ridge if spec.penalty == "l2" else self._lasso, self._least_squares
        shape = training.design.shape(len(training.rows))
        if spec.penalty == "l1" and shape.prefers_gram(len(lams)):
            return self._lasso_on_gram, self._standard_ridge
        if spec.penalty == "l1" or shape.prefers_steps(lams):
            return self._by_steps, self._standard_ridge
        standard = (spec.scaling, spec.prescale) == ("zscore", True)
        return self._standard_ridge if standard else self._ridge, self._standard_ridge

    def _ridge(self, _: Sequence[int], widths: list[int], lams: Floats) -> Optimum:
        return self._ridge_with(self.training.scaler(self.spec), widths, lams)

    def _standard_ridge(self, _: Sequence[int], widths: list[int], lams: Floats) -> Optimum:
        return self._ridge_with(self.training.standard, widths, lams)

    def _ridge_with(self, scaler: Scaler, widths: list[int], lams: Floats) -> Optimum:
        refine = self._tolerance <= TOLERANCE
        return self._arranged(*ridge(self.training, scaler, widths, lams, refine))

    def _least_squares(self, _: Sequence[int], widths: list[int], lams: Floats) -> Optimum:
        training = self.training
        weights = np.zeros((max(widths) - training.free, len(widths), len(lams)))
        for place, width in enumerate(tracked(widths)):
            weights[: width - training.free, place] = Unpenalized(training, width).solve()
        return self._arranged(weights, np.zeros_like(weights))

    def _arranged(self, weights: Floats, scaled: Floats) -> Optimum:
        """From penalized weights of shape terms × degrees × λ, for squared loss."""
        size, degrees, lams = weights.shape
        flat = self.training.with_intercepts(weights.reshape(size, degrees * lams))
        return flat.T.reshape(degrees, lams, -1, 1), scaled.transpose(1, 2, 0)[..., None]

    def _lasso(self, degrees: Sequence[int], widths: list[int], lams: Floats) -> Optimum:
        training, free, top = self.training, self.training.free, max(widths)
        scaler = checked_scaler(training, self.spec, top)
        scaled = np.zeros((top - free, len(widths), len(lams)))
        for place, (degree, width) in enumerate(zip(degrees, widths, strict=True)):
            lasso = Lasso((terms := scaler.terms_up_to(width)).T @ terms, terms)
            pull = partial(_pull, terms, training.centered(width)[1])
            if all((degree - 1, lam) in self._known for lam in lams):
                found = [lasso.solve(pull, lam, self._start(degree, lam)[1][:, 0]) for lam in lams]
            else:
                found = list(lasso.path(pull, lams))
            scaled[: width - free, place] = np.transpose(found)
            for lam, weights in zip(lams, found, strict=True):
                self._known[degree, lam] = np.zeros((0, 1)), weights[:, None]
        return self._arranged(scaler.in_basis(scaled), scaled)

    def _lasso_on_gram(self, degrees: Sequence[int], widths: list[int], lams: Floats) -> Optimum:
        free, top = self.training.free, max(widths)
        scaler = checked_scaler(self.training, self.spec, top)
        if (equations := benign_equations(self.training, scaler, top)) is None:
            return self._by_steps(degrees, widths, lams)
        scaled = np.zeros((top - free, len(widths), len(lams)))
        for place, size in enumerate(width - free for width in widths):
            gram, right = np.ascontiguousarray(equations[0][:size, :size]), equations[1][:size]
            scaled[:size, place] = Lasso(gram).path(partial(_pull_on_gram, gram, right), lams).T
        return self._arranged(scaler.in_basis(scaled), scaled)

    def _by_steps(self, degrees: Sequence[int], widths: list[int], lams: Floats) -> Optimum:
        free, outputs = self.training.free, self.training.design.schema.outputs
        weights = np.zeros((len(degrees), len(lams), max(widths), outputs))
        scaled = weights[:, :, free:].copy()
        for place, degree in enumerate(tracked(degrees)):
            for lam, (in_basis, in_terms) in self._path(degree, lams):
                weights[place, lams == lam, : len(in_basis)] = in_basis
                scaled[place, lams == lam, : len(in_terms)] = in_terms
        if outputs > 1:  # softmax ignores what is added to every class
            weights[:, :, :free] -= weights[:, :, :free].mean(axis=-1, keepdims=True)
        return weights, scaled

    def _path(self, degree: int, lams: Floats) -> Iterator[tuple[float, Optimum]]:
        """The optima by steps over the rows, from the greatest λ down."""
        training, total = self.training, self.training.summary.total(degree)
        positive = sorted(set(lams.tolist()) - {0}, reverse=True)
        if positive:
            scaler = checked_scaler(training, self.spec, total.design.width)
            newton = Newton(training, total, self._start(degree, positive[0]), self._tolerance)
            for lam in tracked(positive):
                self._known[degree, lam] = newton.penalized(scaler, self.spec.penalty, lam)
                yield lam, self._known[degree, lam]
        if not lams.all():
            weights = self._classify_unpenalized(degree, min(positive, default=0.0))
            yield 0.0, (weights, 0 * weights[training.free :])

    def _classify_unpenalized(self, degree: int, nearest: float) -> Floats:
        """The weights at λ = 0, starting from the optimum at the `nearest` λ if that is known."""
        training, total = self.training, self.training.summary.total(degree)
        if degree < self._separable_from:
            weights = Newton(training, total, self._start(degree, nearest)).unpenalized()
            if weights is not None:
                self._known[degree, 0.0] = weights, 0 * weights[training.free :]
                return weights
            self._separable_from = degree
        # A negative key keeps these apart from optima under the user's own scaling and penalty.
        newton = Newton(training, total, self._start(degree, -SEPARABLE_LAM))
        found = newton.penalized(training.standard, "l2", SEPARABLE_LAM)
        self._known[degree, -SEPARABLE_LAM] = found
        return found[0]

    def _start(self, degree: int, lam: float) -> Optimum:
        """The optimum at this λ of the nearest degree not above, padded with zeros."""
        design, free = self.training.design, self.training.free
        width, outputs = design.width_at(degree), design.schema.outputs
        start = np.zeros((width, outputs)), np.zeros((width - free, outputs))
        lower = next((d for d in range(degree, 0, -1) if (d, lam) in self._known), None)
        if lower is not None:
            for padded, known in zip(start, self._known[lower, lam], strict=True):
                padded[: len(known)] = known
        elif not self.spec.classifies:
            start[0][:free] = self.training.summary.means[:, -1:]
        return start


def _pull(terms: Floats, target: Floats, weights: Floats) -> Floats:
    return (target - terms @ weights) @ terms


def _pull_on_gram(gram: Floats, right: Floats, weights: Floats) -> Floats:
    return right - gram @ weights


def checked_scaler(training: ReducedRows, spec: Spec, width: int) -> Scaler:
    """The spec's scaler, for methods that square the terms."""
    scaler = training.scaler(spec)
    if not scaler.largest(width) < 1e140:
        raise InputError(
            tr(
                "Without scaling, powers of these inputs are too large to compute with. "
                "Choose a scaling, or lower the degree."
            )
        )
    return scaler
