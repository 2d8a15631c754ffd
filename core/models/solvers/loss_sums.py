"""The loss summed over a set of rows, as a function of the basis weights (columns × outputs)."""

from collections.abc import Iterable, Iterator

import numpy as np

from ...arrays import Floats
from ...lazy import lazy
from ...progress import pulse
from ..features.design import Design
from ..features.rows import Rows
from ..losses import loss_for
from ..matrices import Matrix
from ..shape import KEPT_CELLS
from .directions import Directions
from .qr import reduce_rows, squared_errors


class ReducedLossSum:
    """Squared loss, from reduced rows."""

    def __init__(self, factor: Floats, count: int) -> None:
        self.factor, self.count = factor, count

    def values(self, weights: Floats) -> Floats:
        """The summed loss of each of a stack of weights."""
        return squared_errors(self.factor, weights[:, :, 0].T) / 2


class RowLossSum:
    """Any loss, from the rows themselves."""

    def __init__(self, design: Design, rows: Rows) -> None:
        self.design, self.rows, self.count = design, rows, len(rows)
        self.loss, self.shape = loss_for(design.schema), design.shape(len(rows))
        self._kept: list[tuple[Matrix, Floats]] = []

    def blocks(self) -> Iterator[tuple[Matrix, Floats]]:
        """The columns and the target, a few rows at a time."""
        made: Iterable[tuple[Matrix, Floats]] = self._kept
        if not self._kept:
            made = self.design.blocks(self.rows, self.design.schema.outputs)
            if self.shape.cells <= KEPT_CELLS:  # or else they are made again on each pass
                made = self._kept = list(made)
        for block in made:
            pulse()
            yield block

    def values(self, weights: Floats) -> Floats:
        """The summed loss of each of a stack of weights."""
        totals, (models, width, outputs) = np.zeros(len(weights)), weights.shape
        flat = weights.mT.reshape(-1, width)
        for columns, target in self.blocks():
            batch = max(1, 50_000 // (len(target) * outputs))
            own = columns[:width] if width < columns.shape[0] else columns
            with np.errstate(over="ignore", invalid="ignore"):
                for start in range(0, models, batch):
                    scores = flat[start * outputs : (start + batch) * outputs] @ own
                    scores = scores.reshape(-1, outputs, len(target))
                    totals[start : start + batch] += self.loss.total(scores, target)
        return np.fmin(totals, 5e299)

    def gradient(self, weights: Floats) -> Floats:
        return np.add.reduce(
            [x @ self.loss.slope(weights.T @ x, target).T for x, target in self.blocks()]
        )

    def value_and_gradient(self, weights: Floats) -> tuple[float, Floats]:
        value, gradient = 0.0, np.zeros_like(weights)
        for columns, target in self.blocks():
            loss, slope = self.loss.sum_and_slope(weights.T @ columns, target)
            value += loss
            gradient += columns @ slope.T
        return value, gradient

    @lazy
    def rough_columns(self) -> Matrix:
        """All columns as one matrix, in single precision."""
        if self.shape.is_sparse:
            kept = (
                self._kept[0][0] if len(self._kept) == 1 else self.design.sparse_matrix(self.rows)
            )
            return kept.astype(np.float32)
        matrix, end = np.empty((self.shape.width, self.count), np.float32), 0
        for columns, target in self.blocks():
            matrix[:, end : (end := end + len(target))] = columns
        return matrix

    def hessian(self, weights: Floats, directions: Directions) -> Floats:
        """The Hessian at these basis weights, in amounts of `directions`, output by output."""
        width = directions.width
        # Changing the columns can cost less than changing the Hessian.
        early = not self.shape.is_sparse and (2 * directions.count < width or self.count < width)
        hessian = np.empty(0)
        for columns, _ in self.blocks():
            own = columns if width == len(weights) else columns[directions.rows]
            part = self.loss.curvature(weights.T @ columns, directions.of(own) if early else own)
            hessian = np.add(part, hessian, out=part) if hessian.size else part
        pulse()
        return hessian if early else directions.hessian(hessian)


LossSum = ReducedLossSum | RowLossSum


def loss_sum_of(design: Design, rows: Rows) -> LossSum:
    if design.schema.classes is None:
        return ReducedLossSum(reduce_rows(design, rows), len(rows))
    return RowLossSum(design, rows)
