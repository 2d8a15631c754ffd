"""Solve (gram + λ·I)·x = right for many λ at once."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from ...arrays import Floats
from ...progress import tracked
from ..matrices import cholesky, cholesky_solve, decomposed

# The solutions as columns, which λ are too ill-conditioned, and a solver for other right sides.
Solved = tuple[Floats, list[int], Callable[[Floats], Floats]]

_BLOCKED = 200  # beyond this size, LAPACK is faster given room to work in blocks
_LONGEST_HOLD = 1000  # the tridiagonal form holds Python's lock, for 35 ms at this size


def with_border(gram: Floats, right: Floats) -> Floats:
    """A system as one matrix, with `right` in its first column. Leading blocks are systems too."""
    system = np.zeros((len(gram) + 1,) * 2, order="F")
    system[1:, 0], system[1:, 1:] = right, gram.T
    return system


def solve_shifted(system: Floats, lams: Floats, worst: float | None) -> Solved:
    """Solve for each λ whose condition number is at most `worst`, or for all if that is None."""
    size = len(system) - 1
    if len(lams) <= (1 if size <= _BLOCKED else 3):
        return _by_cholesky(system[1:, 1:].T, system[1:, :1], lams, worst)
    if size <= _LONGEST_HOLD:
        return _by_tridiagonal(system, lams, worst)
    values, vectors = decomposed(np.linalg.eigh, system[1:, 1:])
    stiff, lams = _set_aside(values, lams, worst)

    def solve(rights: Floats) -> Floats:
        return vectors @ (vectors.T @ rights / (values[:, None] + lams))

    return solve(system[1:, :1]), stiff, solve


def _by_cholesky(gram: Floats, right: Floats, lams: Floats, worst: float | None) -> Solved:
    factors = [cholesky(gram, lams[column]) for column in tracked(range(len(lams)))]
    for column, factor in enumerate(factors):
        if factor is not None and worst is not None:
            norm = np.abs(gram).sum(axis=1).max() + lams[column]
            factors[column] = factor if lapack.dpocon(factor, norm)[0] * worst >= 1 else None

    def solve(rights: Floats) -> Floats:
        pairs = zip(factors, rights.T, strict=True)
        return np.array([0 * x if r is None else cholesky_solve(r, x) for r, x in pairs]).T

    stiff = [column for column, factor in enumerate(factors) if factor is None]
    return solve(right.repeat(len(lams), axis=1)), stiff, solve


def _by_tridiagonal(system: Floats, lams: Floats, worst: float | None) -> Solved:
    """One reflection to tridiagonal form serves every λ, in a third of the time of eigenvectors.

    Through the border, it also turns the right-hand side into a single number.
    """
    size = len(system) - 1
    packed, diagonal, beside, factors, _ = lapack.dsytrd(
        system, lower=1, lwork=32 * size * (size > _BLOCKED) + 1
    )
    reflectors, first = packed[1:, :-1], np.zeros((len(lams), size))
    first[:, 0], beside[0] = beside[0], 0
    stiff: list[int] = []
    greatest = diagonal.max() + 2 * np.abs(beside).max()  # at most, by Gershgorin's circles
    if worst is not None and not greatest < (worst - 1) * lams.min():
        values = lapack.dsterf(diagonal[1:], beside[1:])[0] if size > 1 else diagonal[1:]
        stiff, lams = _set_aside(values, lams, worst)
    # All λ go to LAPACK as one long tridiagonal system, with a zero between each and the next.
    shifted = (diagonal[1:] + lams[:, None]).ravel()
    links = beside[None].repeat(len(lams), axis=0).ravel()[1:]
    work = len(lams) if size <= _BLOCKED else 128 * len(lams) + 4200

    def finish(reflected: Floats) -> Floats:
        amounts = lapack.dptsv(shifted, links, reflected.ravel())[2].reshape(first.shape).T
        return lapack.dormqr("L", "N", reflectors, factors, amounts, work, overwrite_c=True)[0]

    def solve(rights: Floats) -> Floats:
        return finish(lapack.dormqr("L", "T", reflectors, factors, rights, work)[0].T)

    return finish(first), stiff, solve


def _set_aside(values: Floats, lams: Floats, worst: float | None) -> tuple[list[int], Floats]:
    """Which λ are too stiff for these sorted eigenvalues, and harmless λ in their places."""
    if worst is None:
        return [], lams
    least, greatest = max(float(values[0]), 0), float(values[-1])
    if not (stiff := lams <= (greatest - worst * least) / (worst - 1)).any():
        return [], lams
    return np.flatnonzero(stiff).tolist(), np.where(stiff, greatest + 1, lams)
