"""Steps for the L2 penalty: L-BFGS, starting from the last Hessian.

Where a Hessian is cheap it is renewed at the first slow step, which is Newton's method.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.linalg import lapack

from ...arrays import Floats
from ...lazy import lazy
from ..matrices import cholesky_solve, damped_cholesky, dense
from .directions import Directions
from .local_model import LocalModel, Step
from .loss_sums import RowLossSum
from .secants import Secants


class QuasiNewton(LocalModel):
    def __init__(
        self,
        total: RowLossSum,
        directions: Directions,
        variances: Floats,
        to_scaled: Floats | None = None,
    ) -> None:
        """Without `to_scaled`, the directions are the scaled terms themselves."""
        super().__init__(total, directions, variances)
        self._to_scaled, shape = to_scaled, total.shape
        self._in_span = to_scaled is None and shape.is_wide
        self._price = shape.hessian_seconds / shape.step_seconds  # in steps
        self._due, self._slow, self._lam = True, 0, -1.0
        self._hessian: Floats | None = None
        self._secants = Secants(directions.count * shape.outputs)
        self._moved: Floats | None = None
        self._slope = np.empty(0)

    def price(self, gradient: Floats, scaled: Floats, lam: float) -> float:
        is_plain = self._to_scaled is None or not lam
        price = self.total.shape.hessian_price
        return price if is_plain and self._hessian is None and price >= 8 else 0

    def scaled_step(self, amounts: Floats) -> Floats:
        return amounts[self.free :] if self._to_scaled is None else self._to_scaled @ amounts

    def penalty(self, scaled: Floats) -> float:
        return float(np.vdot(scaled, scaled)) / 2

    def forget(self) -> None:
        self._due, self._slow = True, 0

    def is_spent(self, steps_left: float) -> bool:
        self._slow += 1
        if self._slow > self._price / 2 and steps_left > 1.5 * self._price:
            return True
        return self._slow > self._price

    def took(self, amounts: Floats, length: float) -> None:
        if length < 0.5 or (length < 1 and self.is_spent(0)):
            self.forget()
        elif self._price > 1:
            self._moved = length * amounts.T.ravel()

    def step(self, weights: Floats, gradient: Floats, scaled: Floats, lam: float) -> Step:
        slopes, outputs = self.directions.of(gradient), gradient.shape[1]
        if self._to_scaled is None:
            slopes[self.free :] += lam * scaled
        else:
            slopes += lam * (self._to_scaled.T @ scaled)
        slope, fresh = slopes.T.ravel(), self._due  # output by output, as in the Hessian
        if fresh:
            self._hessian, self._due = self._measure(weights), False
            self._secants.clear()
        elif lam != self._lam:
            rise = (lam - self._lam) * (np.arange(len(slopes)) >= self.free)
            self._secants.add_curvature(np.tile(rise, outputs))
        elif self._moved is not None:
            self._secants.add(self._moved, slope - self._slope)
        if fresh or lam != self._lam:
            self._lam, self._inverse = lam, self._first_inverse(lam, outputs)
        self._slope, self._moved = slope, None
        step = self._secants.solve(-slope, self._inverse, rescale=False)
        amounts = step.reshape(outputs, -1)
        if outputs > 1:  # softmax ignores what all classes share; keep rounding out of it
            amounts -= np.add.reduce(amounts) / outputs
        return Step(amounts.T, -float(slope @ step), fresh)

    def _measure(self, weights: Floats) -> Floats:
        if not self._in_span:
            return self.total.hessian(weights, self.directions)
        scores = np.hstack([weights.T @ columns for columns, _ in self.total.blocks()])
        return self.total.loss.curvature(scores, self._span.columns)

    def _first_inverse(self, lam: float, outputs: int) -> Callable[[Floats], Floats]:
        """Multiplication by the inverse Hessian, before past steps correct it."""
        assert self._hessian is not None
        matrix, size = self._hessian.copy(), len(self._hessian) // outputs
        for start in range(0, len(matrix), size):
            own = matrix[start : start + size, start : start + size]
            if self._to_scaled is None:
                np.einsum("ii->i", own)[self.free :] += lam
            else:
                own += lam * self._penalty_gram
        factor = damped_cholesky(matrix)
        return (
            partial(self._span.solve, factor, lam)
            if self._in_span
            else partial(cholesky_solve, factor)
        )

    @lazy
    def _penalty_gram(self) -> Floats:
        assert self._to_scaled is not None
        return self._to_scaled.T @ self._to_scaled

    @lazy
    def _span(self) -> "_RowSpan":
        blocks = [self.directions.of(dense(columns)) for columns, _ in self.total.blocks()]
        return _RowSpan(np.hstack(blocks) if blocks[1:] else blocks[0], self.free)


class _RowSpan:
    """An orthonormal basis, terms·R⁻¹, of all that changes a score when terms outnumber rows."""

    def __init__(self, columns: Floats, free: int) -> None:
        self._terms, self._free = columns[free:], free
        self._factor = damped_cholesky(self._terms.T @ self._terms)
        self.columns = np.vstack([columns[:free], self._factor])

    def solve(self, factor: Floats, lam: float, slope: Floats) -> Floats:
        """Apply the inverse Hessian, given its `factor` in the span. Outside it, that is 1 / λ."""
        slopes, free = slope.reshape(-1, self._free + len(self._terms)), self._free
        inner = lapack.dtrtrs(self._factor, (slopes[:, free:] @ self._terms).T, trans=1)[0].T
        solved = cholesky_solve(factor, np.hstack([slopes[:, :free], inner]).ravel())
        solved = solved.reshape(len(slopes), -1)
        amounts = lapack.dtrtrs(self._factor, (solved[:, free:] - inner / lam).T)[0]
        outer = (self._terms @ amounts).T + slopes[:, free:] / lam
        return np.hstack([solved[:, :free], outer]).ravel()
