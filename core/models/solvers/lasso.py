"""A quadratic with an L1 penalty, by active sets: exact zeros, in finitely many steps.

Coordinate descent crawls on polynomial terms, which are nearly collinear. Here each round solves
the problem exactly for a guess of the weights' signs, and then mends the guess.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from ...arrays import Floats, Ints
from ...lazy import lazy
from ...progress import pulse
from ..matrices import cholesky, cholesky_solve, damped_cholesky
from .qr import trapezoid

Pull = Callable[[Floats], Floats]  # minus the gradient of the quadratic, at some weights

_DAMPING = 1e-13  # keeps a step finite when the active terms depend on each other
_RHO, _RELAXATION = 0.3, 1.7  # of ADMM, for terms of unit length
_MANY = 12  # from this many terms that want to enter, ADMM guesses their signs


class Lasso:
    """Minimizes ½·wᵀ·gram·w − cᵀ·w + Σ lams·|w|.

    Given `terms` with termsᵀ·terms = gram, it stays exact where the Gram matrix has lost digits.
    """

    def __init__(self, gram: Floats, terms: Floats | None = None) -> None:
        norms = np.sqrt(np.abs(gram.diagonal()))
        self._norms, self._terms = np.where(norms > 0, norms, 1), terms
        self._gram = gram / self._norms
        self._gram /= self._norms[:, None]
        # The last active set, and its triangle.
        self._factored: tuple[Ints, Floats] = np.empty(0), np.empty(0)

    def solve(self, pull_at: Pull, lams: Floats | float, start: Floats) -> Floats:
        norms = self._norms
        lams, weights, pull = lams / norms, start * norms, pull_at(start) / norms
        noise, entering, complete = 1e-11 * (np.abs(pull) + lams).max(initial=0), 2, False
        for turn in range(100 + len(weights)):
            signs = np.sign(weights)
            excess = np.where(signs == 0, np.abs(pull) - lams * (1 + 1e-10), 0)
            wanting = (excess > 0).nonzero()[0]
            unsettled = np.abs(pull * signs - lams).max(initial=0, where=signs != 0) > noise
            if not len(wanting) and (complete or not unsettled):
                break
            complete, last, last_pull = not len(wanting), weights.copy(), pull
            if not turn and len(wanting) >= _MANY and (excess > 1e-3 * lams).sum() >= _MANY:
                pull = self._guess(weights, pull, lams)
                signs = np.sign(weights)
            if len(wanting) and (weights == last).all():
                entering = max(entering, int(np.count_nonzero(signs)) // 4)
                worst = wanting[np.argsort(-excess[wanting])[:entering]]
                signs[worst] = np.sign(pull[worst])
            while not self._settle(weights, signs, pull - lams * signs, lams):
                pull = pull_at(weights / norms) / norms
            pull = pull_at(weights / norms) / norms
            if _gain(lams, last, last_pull, weights, pull) <= 1e-15 * lams @ np.abs(weights):
                break
        return weights / norms

    def path(self, pull_at: Pull, lams: Floats) -> Floats:
        """The optimum at each λ, as rows. Their signs are guessed together, which is quicker."""
        norms, starts = self._norms, np.zeros((len(lams), len(self._norms)))
        pull = pull_at(starts[0]) / norms
        if len(lams) > 3 and (np.abs(pull) * norms > lams.min()).sum() >= _MANY:
            self._guess(starts, starts + pull, lams[:, None] / norms)
            return np.array(
                [
                    self.solve(pull_at, lam, start / norms)
                    for lam, start in zip(lams, starts, strict=True)
                ]
            )
        last = starts[0]
        for row in np.argsort(-lams):
            last = starts[row] = self.solve(pull_at, lams[row], last)
        return starts

    @lazy
    def _shifted(self) -> Floats | None:
        """The Cholesky factor that every step of ADMM uses."""
        return cholesky(self._gram.astype(np.float32), _RHO)

    def _guess(self, weights: Floats, pull: Floats, lams: Floats) -> Floats:
        """Move the weights by ADMM until their signs come to rest. Returns the new pull.

        Only the signs matter, so single precision will do.
        """
        if self._shifted is None:
            return pull
        unit = max(np.abs(pull).max(), np.abs(weights).max())  # keeps the numbers in range
        right, high = pull + weights @ self._gram, np.minimum(lams, 1e9 * unit) / _RHO
        scaled = np.array([weights + (pull / _RHO).clip(-high, high), right, high]) / unit
        point, right, high = scaled.astype(np.float32)
        low, signs = -high, np.sign(weights)
        for turn in range(1, 61):
            dual = np.minimum(np.maximum(point, low), high)
            now = point - dual
            if turn % 4 == 0:
                pulse()
                if np.count_nonzero(signs != (signs := np.sign(now))) < 2 * now.size / len(
                    self._gram
                ):
                    break
            smooth = cholesky_solve(self._shifted, (right + _RHO * (now - dual)).T).T
            point += _RELAXATION * (smooth - now)
        guess = unit * now.astype(float)
        after = pull - (guess - weights) @ self._gram
        if _gain(lams, weights, pull, guess, after) <= 0:
            return pull
        weights[:] = guess
        return after

    def _settle(self, weights: Floats, signs: Floats, pull: Floats, lams: Floats) -> bool:
        """Move to the optimum for these signs, dropping each weight that reaches zero on the way.

        With R the active terms' triangle, the step is R⁻¹·aim, and holding a weight at zero is a
        projection of the aim. False if too many digits are gone to go on without a new R.
        """
        if not len(active := signs.nonzero()[0]):
            return True
        if not np.array_equal(active, self._factored[0]):
            self._factored = active, self._triangle(active)
        factor, now, own = self._factored[1], weights[active], signs[active]
        aim = lapack.dtrtrs(factor, pull[active], trans=1)[0]
        least, bounded = 1e-10 * (aim @ aim), np.where(lams[active] > 0, own, 0)
        fragile = np.abs(factor.diagonal()).min() < 1e-6 and len(active) < 100
        held = np.empty((8 + len(active) // 4, len(active)))
        for count in range(len(held)):
            pulse()
            step = lapack.dtrtrs(factor, aim)[0] * np.abs(own)
            crossing = ((now + step) * bounded < 0).nonzero()[0]
            if not len(crossing):
                weights[active], signs[active] = now + step, own
                return True
            reach = -now[crossing] / step[crossing]
            share, dropped = max(reach.min(), 0), crossing[reach.argmin()]
            now += share * step
            now[dropped] = own[dropped] = bounded[dropped] = 0
            normal = lapack.dtrtrs(factor, np.eye(1, len(active), dropped)[0], trans=1)[0]
            for _ in range(2 if count else 0):
                normal -= held[:count] @ normal @ held[:count]
            held[count] = normal = normal / max(np.sqrt(normal @ normal), 1e-300)
            aim = (1 - share) * (aim - normal * (normal @ aim))
            if aim @ aim < least or fragile:
                break
        weights[active], signs[active] = now, own
        return False

    def _triangle(self, active: Ints) -> Floats:
        gram = self._gram.take(active, axis=0).take(active, axis=1)
        if self._terms is None:
            return damped_cholesky(gram)
        if (factor := cholesky(gram)) is not None and factor.diagonal().min() > 1e-4:
            return factor
        terms = self._terms[:, active] / self._norms[active]
        return np.asfortranarray(trapezoid(np.vstack([terms, _DAMPING * np.eye(len(active))])))


def _gain(lams: Floats, old: Floats, old_pull: Floats, new: Floats, new_pull: Floats) -> float:
    """How much lower the cost is at the new weights than at the old."""
    fit = np.vdot(old_pull + new_pull, new - old) / 2
    return float(fit + np.vdot(lams, np.abs(old) - np.abs(new)))
