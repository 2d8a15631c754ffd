"""Exact least squares with an L2 penalty, for many degrees and λ at once.

Each λ gets the cheapest form that keeps its digits: rows × rows where terms outnumber rows, then
the normal equations, then a pivoted QR.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack

from ...arrays import Floats
from ...lazy import lazy
from ...progress import tracked
from ..features.scaling import Scaler
from ..matrices import cholesky, cholesky_solve, dense
from ..shape import KEPT_CELLS
from .least_squares import Unpenalized
from .qr import orthonormalize
from .reduced_rows import ReducedRows
from .shifted import solve_shifted, with_border

# Condition numbers up to which the normal equations keep 9 digits: as they are, and refined once.
_BENIGN = 1e7
WELL_POSED = 1e11
_LARGE = 200_000  # cells, from which single precision and refinement take less time
_SETTLED = 1e-4  # a refinement that changes more than this share of the weights is not trusted


def ridge(
    training: ReducedRows, scaler: Scaler, widths: Sequence[int], lams: Floats, refine: bool
) -> tuple[Floats, Floats]:
    """The penalized weights, in the basis and scaled: terms × widths × λ, padded with zeros.

    At λ = 0 the scaler must be the standard one. Unless refined, they keep five digits.
    """
    free, top, benign = training.free, max(widths), _BENIGN if refine else WELL_POSED
    scaled, stiff = np.zeros((top - free, len(widths), len(lams))), []
    with np.errstate(over="ignore", invalid="ignore"):
        equations = _equations(training, scaler, top, lams)
        for place, width in enumerate(tracked(widths)):
            if size := width - free:
                found, unsolved = equations.solve(size + equations.intercepts, benign)
                scaled[:size, place] = found[-size:]
                stiff += [(place, column) for column in unsolved]
        del equations
        weights = scaler.in_basis(scaled)
    for place, column in tracked(stiff):
        width, lam = widths[place], lams[column]
        cell = slice(width - free), place, column
        weights[:, place, column] = 0
        if lam:
            weights[cell], scaled[cell] = _by_qr(training, scaler, width, lam)
        else:
            weights[cell] = Unpenalized(training, width).solve()[:, 0]
    return weights, scaled


def benign_equations(
    training: ReducedRows, scaler: Scaler, width: int
) -> tuple[Floats, Floats] | None:
    """Both sides of the penalized terms' normal equations, if those keep 9 digits."""
    system, free = _FromRows(training, scaler, width, np.empty(0)).system, training.free
    gram = system[1 + free :, 1 + free :]
    factor = cholesky(gram.T)
    if factor is None or lapack.dpocon(factor, np.abs(gram).sum(axis=0).max())[0] * _BENIGN < 1:
        return None
    return gram.T, system[1 + free :, 0]


def ridge_directions(
    training: ReducedRows, scaler: Scaler, width: int, lam: float
) -> tuple[Floats, Floats, Floats]:
    """Directions that are orthonormal under fit plus penalty, however unlike the terms' sizes.

    Returned as basis weights, as scaled weights, and as their reduced scores.
    """
    factor = training.centered(width)[0]
    (height, size), root = factor.shape, np.sqrt(lam)
    stacked = np.vstack([factor, dense(root * scaler.from_basis[:size, :size])])
    inverse, orthogonal = orthonormalize(stacked)
    return inverse, orthogonal[height:] / root, orthogonal[:height]


def _by_qr(training: ReducedRows, scaler: Scaler, width: int, lam: float) -> tuple[Floats, Floats]:
    in_basis, in_terms, reduced = ridge_directions(training, scaler, width, lam)
    amounts = training.centered(width)[1] @ reduced
    return in_basis @ amounts, in_terms @ amounts


def _in_single_precision(terms: Floats, target: Floats, lam: float) -> Floats | None:
    """From the smaller of the two Gram matrices, if refinement then restores the digits."""
    is_wide = len(terms) < terms.shape[1]
    side, right = (terms, target) if is_wide else (terms.T, target @ terms)
    single = side.astype(np.float32)
    if (factor := cholesky(single @ single.T, lam)) is None:
        return None
    unit, left = np.abs(right).max() or 1.0, right
    amounts, products = np.zeros(len(side)), np.zeros(side.shape[1])
    for _ in range(6):
        mend = unit * cholesky_solve(factor, left / unit).astype(float)
        amounts, products = amounts + mend, products + (rise := mend @ side)
        weights, change = (products, rise) if is_wide else (amounts, mend)
        if np.abs(change).max() <= 1e-9 * np.abs(weights).max():
            return weights
        left = right - side @ products - lam * amounts
    return None


class _Equations:
    """Normal equations of centered terms. The first `intercepts` columns only get weight 0."""

    def __init__(self, lams: Floats, intercepts: int) -> None:
        self.lams, self.intercepts = lams, intercepts

    @lazy
    def system(self) -> Floats:
        raise NotImplementedError

    def pull(self, weights: Floats) -> Floats:
        """The leading terms' products with the residuals, for each column of weights."""
        raise NotImplementedError

    def solve(self, size: int, benign: float) -> tuple[Floats, list[int]]:
        """The weights of the first `size` columns for each λ, and the λ that are too stiff."""
        system = self.system[: size + 1, : size + 1]
        if not system.trace() < 1e200:
            return np.zeros((size, len(self.lams))), list(range(len(self.lams)))
        weights, stiff, solve = solve_shifted(system, self.lams, WELL_POSED)
        mend = solve(self.pull(weights) - self.lams * weights)
        unsettled = np.abs(mend).max(axis=0) > _SETTLED * np.abs(weights).max(axis=0)
        return weights + mend, sorted({*stiff, *np.flatnonzero(unsettled)})


class _FromTerms(_Equations):
    """From the terms as one matrix, rows × terms."""

    def __init__(self, terms: Floats, target: Floats, lams: Floats, intercepts: int) -> None:
        super().__init__(lams, intercepts)
        self._terms, self._target = terms, target
        self._traces = np.vecdot(terms.T, terms.T).cumsum()

    @lazy
    def system(self) -> Floats:
        return with_border(self._terms.T @ self._terms, self._target @ self._terms)

    def pull(self, weights: Floats) -> Floats:
        terms = self._terms[:, : len(weights)]
        return terms.T @ (self._target[:, None] - terms @ weights)

    def solve(self, size: int, benign: float) -> tuple[Floats, list[int]]:
        trace = self._traces[size - 1]
        is_benign = trace < min(benign * self.lams.min(), 1e200)
        terms = self._terms[:, :size]
        if is_benign and len(self.lams) == 1 and terms.size > _LARGE and 1 < trace < 1e30:
            weights = _in_single_precision(terms, self._target, self.lams[0])
            if weights is not None:
                return weights[:, None], []
        if 0 < len(terms) < size and trace < 1e200:
            system = with_border(terms @ terms.T, self._target)
            amounts, stiff, _ = solve_shifted(system, self.lams, None if is_benign else benign)
            weights = terms.T @ amounts
            if stiff:
                rest = _FromTerms(terms, self._target, self.lams[stiff], self.intercepts)
                weights[:, stiff], left = _Equations.solve(rest, size, benign)
                stiff = [stiff[column] for column in left]
            return weights, stiff
        if is_benign:
            return solve_shifted(self.system[: size + 1, : size + 1], self.lams, None)[:2]
        return super().solve(size, benign)


class _FromRows(_Equations):
    """From passes over the rows, which may be sparse, or too many to keep."""

    def __init__(self, training: ReducedRows, scaler: Scaler, width: int, lams: Floats) -> None:
        super().__init__(lams, training.free)
        self._total = training.summary.total(int(training.design.layout.degree[width - 1]) or 1)
        self._directions = training.centered_directions(scaler.uncentered(width))
        self._mean = training.with_intercepts(np.zeros((width - training.free, 1)))

    @lazy
    def system(self) -> Floats:
        gram = self._total.hessian(self._mean, self._directions)
        return with_border(gram, self.pull(0 * self._mean)[:, 0])

    def pull(self, weights: Floats) -> Floats:
        amounts = np.zeros((len(self._mean), weights.shape[1]))
        amounts[: len(weights)] = weights
        gradient = self._total.gradient(self._mean + self._directions.weights(amounts))
        return -self._directions.of(gradient)[: len(weights)]

    def as_terms(self) -> _FromTerms:
        blocks, free = list(self._total.blocks()), self.intercepts
        terms = [self._directions.of(dense(columns)) for columns, _ in blocks]
        target = np.concatenate([y - self._mean[:free, 0] @ x[:free] for x, y in blocks])
        return _FromTerms((np.hstack(terms) if terms[1:] else terms[0]).T, target, self.lams, free)


def _equations(training: ReducedRows, scaler: Scaler, width: int, lams: Floats) -> _Equations:
    if training.summary.reduced:
        return _FromTerms(scaler.terms_up_to(width), training.centered(width)[1], lams, 0)
    equations = _FromRows(training, scaler, width, lams)
    shape = training.design.shape(rows := len(training.rows))
    is_dear = len(lams) == 1 and lams[0] and not shape.is_sparse and rows < 5 * width
    return (
        equations.as_terms()
        if rows < width or (is_dear and shape.cells < KEPT_CELLS / 4)
        else equations
    )
