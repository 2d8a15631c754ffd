"""The directions in which a solver moves the basis weights: the intercepts, then penalized ones."""

import numpy as np
from scipy.linalg import blas

from ...arrays import Floats, Ints
from ..matrices import Matrix


class Directions:
    """The columns of `change`, with `offsets` added to its first rows, which are the intercepts'.

    The two are kept apart so that a large `change` can be sparse or, as a vector, diagonal. Only
    the basis weights at `rows` are moved.
    """

    def __init__(self, change: Matrix, offsets: Floats, rows: Ints | slice = slice(None)) -> None:
        (self.free, self.count), self.rows, self.width = offsets.shape, rows, change.shape[0]
        self._is_diagonal = change.ndim == 1
        self._offsets: Floats | None = offsets if self.free else None
        if self._is_diagonal:
            change = change[:, None]
        elif isinstance(change, np.ndarray):
            change, self._offsets = change.copy(), None
            change[: self.free] += offsets
        self._change, self._transposed = change, change.T

    def weights(self, amounts: Floats) -> Floats:
        """The move in basis weights, for each column of amounts."""
        weights = self._change * amounts if self._is_diagonal else self._change @ amounts
        if self._offsets is not None:
            weights[: self.free] += self._offsets @ amounts
        return weights

    def of(self, values: Floats) -> Floats:
        """From a row for each basis weight (columns, or a gradient) to one for each direction."""
        own = self._change * values if self._is_diagonal else self._transposed @ values
        if self._offsets is None:
            return own
        top = values[: self.free]
        if own.flags.c_contiguous:  # BLAS adds the product in place, in Fortran's order
            return blas.dgemm(1, top.T, self._offsets, 1, own.T, overwrite_c=True).T
        return blas.dgemm(1, self._offsets.T, top, 1, own, overwrite_c=True)

    def hessian(self, hessian: Floats) -> Floats:
        """A Hessian in the basis weights as one in amounts. Both are ordered output by output."""
        for _ in range(2):
            parts = [self.of(part) for part in hessian.reshape(-1, self.width, hessian.shape[1])]
            hessian = (np.vstack(parts) if parts[1:] else parts[0]).T
        return hessian if hessian.flags.c_contiguous else hessian.T

    def at(self, places: Ints) -> "Directions":
        """Some of these directions, in order and with the intercepts among them."""
        if self._offsets is None:
            return Directions(self._change[:, places], np.zeros((self.free, len(places))))
        if self._is_diagonal:
            return Directions(self._change[places, 0], self._offsets[:, places], places)
        change = self._change[:, places]
        rows = np.flatnonzero(np.diff(change.indptr))
        return Directions(change[rows], self._offsets[:, places], rows)
