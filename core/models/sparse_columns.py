"""A model's columns where most are zero on any one row, as with a category of many levels."""

import numpy as np
from scipy import sparse

from ..arrays import Floats, Ints
from .matrices import Matrix, dense


class SparseColumns:
    """Columns × rows. Those at `places` are `full`, and dense: products are then far quicker.

    The `rest` is a CSC array of the whole shape, with nothing at those places.
    """

    __array_ufunc__ = None  # so that `array @ columns` comes here

    def __init__(self, full: Floats, places: Ints, rest: Matrix) -> None:
        self.full, self.places, self.rest = full, places, rest
        self.shape, self._transposed = rest.shape, rest.T

    def __matmul__(self, right: Matrix) -> Floats:
        product = dense(self.rest @ right)
        product[self.places] = self.full @ right
        return product

    def __rmatmul__(self, left: Matrix) -> Floats:
        product = left[..., self.places] @ self.full
        product += dense(self._transposed @ left.T).T
        return product

    def __getitem__(self, chosen: Ints | slice) -> "SparseColumns":
        """Some of the columns, in order."""
        kept = np.arange(self.shape[0])[chosen]
        if len(kept) == self.shape[0]:
            return self
        own = np.isin(self.places, kept)
        return SparseColumns(self.full[own], kept.searchsorted(self.places[own]), self.rest[chosen])

    def astype(self, dtype: type) -> "SparseColumns":
        return SparseColumns(
            self.full.astype(dtype), self.places, self._with(self.rest.data.astype(dtype))
        )

    def toarray(self) -> Floats:
        matrix = self.rest.toarray()
        matrix[self.places] = self.full
        return matrix

    def squared_norms(self) -> Floats:
        squares = np.bincount(self.rest.indices, self.rest.data**2, self.shape[0]).astype(float)
        squares[self.places] = np.vecdot(self.full, self.full)
        return squares

    def gram(self, weights: Floats) -> Floats:
        """The columns' products with each other, with a weight on each row."""
        weighted = self._with(self.rest.data * weights.repeat(np.diff(self.rest.indptr)))
        gram, edge = (weighted @ self._transposed).toarray().T, weighted @ self.full.T
        edge[self.places] = (self.full * weights) @ self.full.T
        gram[:, self.places], gram[self.places] = edge, edge.T
        return gram

    def _with(self, values: Floats) -> Matrix:
        return sparse.csc_array((values, self.rest.indices, self.rest.indptr), self.shape)
