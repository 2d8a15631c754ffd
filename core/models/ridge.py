"""Exact least squares with an L2 penalty, for many degrees and λ at once."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack

from ..arrays import Floats, Mask
from ..progress import tracked
from .least_squares import orthonormalize
from .scaling import Scaler
from .training import Training

# Condition numbers up to which the normal equations keep 9 digits: as they are, and refined once.
_BENIGN = 1e7
WELL_POSED = 1e11


def ridge(
    training: Training, scaler: Scaler, widths: Sequence[int], lams: Floats
) -> tuple[Floats, Floats]:
    """The penalized weights, in the basis and scaled: terms × widths × λ, padded with zeros."""
    free, top = training.free, max(widths)
    target = training.centered(top)[1]
    terms = scaler.terms[: len(target), : len(target)]
    scaled = np.zeros((len(target), len(widths), len(lams)))
    stiff = np.zeros(scaled.shape[1:], dtype=bool)
    with np.errstate(over="ignore", invalid="ignore"):
        bordered = np.column_stack([target, terms])
        gram = bordered.T @ bordered
        traces = gram.diagonal()[1:].cumsum().tolist()
        for place, width in enumerate(tracked(widths)):
            if size := width - free:
                block = slice(size + 1)
                scaled[:size, place], stiff[place] = _by_normal_equations(
                    bordered[:size, block], gram[block, block], traces[size - 1], lams
                )
        to_basis = scaler.to_basis[free:top, free:top]
        flat = np.nan_to_num(to_basis) if stiff.any() else to_basis
        weights = (flat @ scaled.reshape(len(target), stiff.size)).reshape(scaled.shape)
    for place, column in tracked(np.argwhere(stiff).tolist()):
        in_basis, in_terms, reduced = ridge_directions(
            training, scaler, widths[place], lams[column]
        )
        amounts = target[: len(reduced)] @ reduced
        weights[: len(amounts), place, column] = in_basis @ amounts
        scaled[: len(amounts), place, column] = in_terms @ amounts
    return weights, scaled


def _by_normal_equations(
    bordered: Floats, gram: Floats, trace: float, lams: Floats
) -> tuple[Floats | float, Mask | bool]:
    """Weights from [target, terms] and its Gram matrix, and the λ that are too stiff for this.

    One reflection to tridiagonal form serves every λ, in a fifth of the time of an SVD. With the
    target as the border, it also turns the right-hand side into a single number.
    """
    if not trace < 1e200:
        return 0.0, True
    packed, diagonal, beside, factors, _ = lapack.dsytrd(gram, lower=1, lwork=32 * len(gram))
    reflectors, size = packed[1:, :-1], len(gram) - 1
    right = np.zeros((len(lams), size))
    right[:, 0], beside[0] = beside[0], 0
    stiff: Mask | bool = False
    refine = trace > _BENIGN * lams.min()
    if refine:
        values = lapack.dsterf(diagonal[1:], beside[1:])[0] if size > 1 else diagonal[1:]
        stiff = values[-1] + lams > WELL_POSED * (max(values[0], 0) + lams)
        lams = np.where(stiff, trace, lams)
    # All λ go to LAPACK as one long tridiagonal system, with a zero between each and the next.
    shifted = (diagonal[1:] + lams[:, None]).ravel()
    links = beside[None].repeat(len(lams), axis=0).ravel()[shifted.size > 1 :]
    work = len(lams) * (1 if size < 200 else 128) + 4200 * (size >= 200)

    def solve(reflected: Floats) -> Floats:
        amounts = lapack.dptsv(shifted, links, reflected.ravel())[2].reshape(right.shape).T
        return lapack.dormqr("L", "N", reflectors, factors, amounts, work, overwrite_c=True)[0]

    weights = solve(right)
    if refine:
        terms = bordered[:, 1:]
        gradient = terms.T @ (bordered[:, :1] - terms @ weights) - lams * weights
        weights += solve(lapack.dormqr("L", "T", reflectors, factors, gradient, work)[0].T)
    return weights, stiff


def ridge_directions(
    training: Training, scaler: Scaler, width: int, lam: float
) -> tuple[Floats, Floats, Floats]:
    """Directions that are orthonormal under fit plus penalty, however unlike the terms' sizes.

    Returned as basis weights, as scaled weights, and as their reduced scores.
    """
    factor = training.centered(width)[0]
    size, root = len(factor), np.sqrt(lam)
    stacked = np.vstack([factor, root * scaler.from_basis[:size, :size]])
    inverse, orthogonal = orthonormalize(stacked)
    return inverse, orthogonal[size:] / root, orthogonal[:size]
