"""Steps for the L1 penalty: proximal Newton, among the terms in use and those next in line."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Mask
from .lasso import Lasso
from .local_model import LocalModel, Step

_FEWEST = 80  # terms in a working set


class WorkingSet(LocalModel):
    _lasso: Lasso | None = None

    @property
    def _curved(self) -> bool:
        """Whether the Hessian changes with the weights."""
        return self.total.design.schema.classes is not None

    def penalty(self, scaled: Floats) -> float:
        return float(np.abs(scaled).sum())

    def forget(self) -> None:
        self._lasso = None

    def price(self, gradient: Floats, scaled: Floats, lam: float) -> float:
        """Squared loss seldom gains: its Hessian is measured once, and has no error to mend."""
        shape = self.total.shape
        if shape.needs_factor:  # on high powers, rough steps can strand the exact ones
            return 0
        _, used, excess = self._standing(gradient, scaled, lam)
        own = replace(shape, width=min(int((used | (excess > 0)).sum()), shape.rows))
        price = own.hessian_seconds / shape.rough_step_seconds
        if self._curved:
            pays = price > 15 and not shape.is_wide if scaled.any() else price > 3
        else:
            pays = not shape.is_wide and (
                price > 6 if shape.is_sparse else price > 15 and not scaled.any()
            )
        return price if pays else 0

    def took(self, amounts: Floats, length: float) -> None:
        if length < 1 or (self._curved and self.reach(amounts) > 0.5):
            self._lasso = None

    def step(self, weights: Floats, gradient: Floats, scaled: Floats, lam: float) -> Step:
        (slope, used, excess), outputs = self._standing(gradient, scaled, lam), gradient.shape[1]
        now = np.concatenate([np.zeros((self.free, outputs)), scaled])
        if self._lasso is not None and (used | (excess > 0))[self._outside].any():
            self.forget()
        fresh = self._lasso is None
        if self._lasso is None:
            self._choose(used, excess)
            self._lasso = self._measure(weights)
        inside, hessian = self._inside, self._hessian
        start, pull = now[inside].T.ravel(), -slope[inside].T.ravel()
        lams = np.tile(lam * (inside >= self.free), outputs)
        found = self._lasso.solve(lambda w: pull - hessian @ (w - start), lams, start)
        amounts = np.zeros_like(slope)
        amounts[inside] = (found - start).reshape(outputs, -1).T
        promise = lams @ (np.abs(start) - np.abs(found)) + pull @ (found - start)
        return Step(amounts, float(promise), fresh)

    def _standing(
        self, gradient: Floats, scaled: Floats, lam: float
    ) -> tuple[Floats, Mask, Floats]:
        """For each direction: its slopes, whether it is in use, and how far a slope exceeds λ."""
        slope = self.directions.of(gradient)
        used = np.append(np.zeros(self.free, dtype=bool), scaled.any(axis=1))
        return slope, used, np.abs(slope).max(axis=1) - lam * (1 + 1e-10)

    def _choose(self, used: Floats, excess: Floats) -> None:
        used[: self.free] = True
        count, wanting = int(used.sum()), int((excess[~used] > 0).sum())
        # No more terms than rows can be in use for one output.
        room = max(self.total.count * self.total.design.schema.outputs - count, count // 4)
        count += min(2 * wanting + count // 4, 3 * count, room) + 8
        if (count := max(count, _FEWEST)) > (
            0.75 if self._curved or self.total.shape.is_wide else 0.35
        ) * len(used):
            count = len(used)
        urgency = excess / np.sqrt(np.maximum(self.variances, 1e-300))
        order = np.argsort(np.where(used, -np.inf, -urgency))
        self._inside, self._outside = np.sort(order[:count]), order[count:]

    def _measure(self, weights: Floats) -> Lasso:
        along = self.directions.at(self._inside) if len(self._outside) else self.directions
        self._hessian = np.ascontiguousarray(self.total.hessian(weights, along))
        size = len(self._inside)
        if (outputs := weights.shape[1]) > 1:
            # Softmax ignores a shift of all classes. That of an intercept is pinned; that of a term
            # gets only enough curvature to outweigh rounding, and is left to the penalty.
            own = np.einsum("iaja->ija", self._hessian.reshape(outputs, size, outputs, size))
            own += np.trace(own) / outputs * np.where(self._inside < self.free, 1, 1e-10)
        return Lasso(self._hessian)
