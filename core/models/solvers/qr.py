"""Reduce any number of rows to one small triangle, R, with RᵀR = [X y]ᵀ[X y].

A sum of squared errors is then ‖R·[w, −1]‖², so no row is touched again, and the triangles of
several sets of rows stack into that of their union.
"""

from collections.abc import Iterable
from functools import partial

import numpy as np
from scipy import linalg
from scipy.linalg import lapack

from ...arrays import Floats, Ints
from ...progress import pulse
from ..features.design import Design
from ..features.rows import Rows
from ..matrices import SMALL, back_substitute, decomposed

_WORK_PER_CALL = 50_000_000  # rows × width² of one call that holds Python's lock: about 2 ms
_PANEL = 48


def reduce_rows(design: Design, rows: Rows) -> Floats:
    """The factor of the design's columns and the target. If `rows` are fewer, they serve as is."""
    width = design.width + 1
    blocks = (np.vstack([design.matrix(block), block.target]).T for block in rows.blocks(width))
    if len(rows) < width:
        return np.vstack([np.empty((0, width)), *blocks])
    return triangle(blocks, width)


def triangle(blocks: Iterable[Floats], width: int) -> Floats:
    """The square QR factor of all `blocks` stacked."""
    factor = np.zeros((width, width), order="F")
    most_rows = _WORK_PER_CALL // width**2 if width <= SMALL else 512
    for block in blocks:
        for start in range(0, len(block), most_rows):
            pulse()
            own = slice(start, start + most_rows)
            if width <= SMALL:
                panel = min(width, 8 if width < 200 else 32)
                factor = lapack.dtpqrt(0, panel, factor, block[own], overwrite_a=True)[0]
            else:
                _absorb(factor, np.array(block[own], order="F"))
        del block  # before the next is made
    return factor


def _absorb(factor: Floats, rows: Floats) -> None:
    """Add rows to a large triangle, panel by panel, so that NumPy's products do the work."""
    for start in range(int(rows.any(axis=0).argmax()), len(factor), _PANEL):
        own, rest = slice(start, start + _PANEL), slice(start + _PANEL, None)
        corner = factor[own, own]
        corner[:], reflectors, mixing, _ = lapack.dtpqrt(0, len(corner), corner, rows[:, own])
        change = (factor[own, rest].T + rows[:, rest].T @ reflectors) @ mixing
        factor[own, rest] -= change.T
        rows[:, rest] -= (change @ reflectors.T).T


def trapezoid(rows: Floats) -> Floats:
    """The QR factor of a matrix, with no more rows than it has rows or columns."""
    packed = decomposed(partial(lapack.dgeqrf, lwork=32 * rows.shape[1]), rows)[0]
    return np.triu(packed[: rows.shape[1]])


def pivoted_qr(matrix: Floats) -> tuple[Floats, Floats, Ints]:
    """Q, R and the order of the columns. Heavy rows go first, so as not to drown light ones."""
    places = np.argsort(np.argsort(np.minimum(matrix.min(axis=1), -matrix.max(axis=1))))
    ordered = np.empty(matrix.shape, order="F")
    ordered[places] = matrix
    qr = partial(linalg.qr, overwrite_a=True, mode="economic", pivoting=True, check_finite=False)
    orthogonal, factor, pivots = decomposed(qr, ordered)
    return orthogonal[places], factor, pivots


def orthonormalize(matrix: Floats) -> tuple[Floats, Floats]:
    """C and Q with matrix·C = Q, and Q orthonormal."""
    orthogonal, factor, pivots = pivoted_qr(matrix)
    return back_substitute(factor, np.eye(len(factor)))[np.argsort(pivots)], orthogonal


def squared_errors(factor: Floats, weights: Floats) -> Floats:
    """The summed squared error of each column of `weights`, which may omit trailing terms."""
    with np.errstate(over="ignore", invalid="ignore"):
        residuals = factor[:, : len(weights)] @ weights - factor[:, -1:]
        return np.fmin(np.einsum("ij,ij->j", residuals, residuals), 1e300)
