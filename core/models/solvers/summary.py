"""What solvers know of the training rows: their means, and their QR factor if that pays."""

import math
from weakref import WeakValueDictionary

import numpy as np

from ...arrays import Floats
from ...lazy import lazy
from ..features.design import Design
from ..features.rows import Rows
from ..matrices import Matrix, column_norms
from .loss_sums import RowLossSum
from .qr import reduce_rows, trapezoid


class Summary:
    """Answers from the factor where there is one (`reduced`), and otherwise from the rows."""

    def __init__(self, rows: Rows, design: Design, factor: Floats | None) -> None:
        self.rows, self.design, self.free = rows, design, design.layout.free
        self.reduced = factor is not None or design.shape(len(rows)).needs_factor
        self._given = factor

    @lazy
    def factor(self) -> Floats:
        """The square QR factor of the columns and the target."""
        width = self.design.width + 1
        factor = reduce_rows(self.design, self.rows) if self._given is None else self._given
        if self._given is None and len(self.rows) < width:
            top, factor = trapezoid(factor), np.zeros((width, width))
            factor[: len(top)] = top  # rows that are never written take no memory
        if len(self.design.vanishing):
            factor[: self.height, self.design.vanishing] = 0
        return factor

    @lazy
    def height(self) -> int:
        """The rows of the factor from here on are zero."""
        width = self.design.width + 1
        return min(len(self.rows), width) if self._given is None else width

    def total(self, degree: int) -> RowLossSum:
        """The loss over the rows. Its columns are kept only while a caller holds on to it."""
        if (total := self._totals.get(degree)) is None:
            total = self._totals[degree] = RowLossSum(self.design.at(degree), self.rows)
        return total

    @lazy
    def _totals(self) -> WeakValueDictionary[int, RowLossSum]:
        return WeakValueDictionary()

    def keep_columns(self) -> RowLossSum | None:
        """While the result is held, passes over the rows share their columns."""
        return None if self.reduced else self.total(self.design.degree)

    @lazy
    def counts(self) -> Floats:
        """The rows that each intercept applies to."""
        if self.free == 1:
            return np.array([float(len(self.rows))])
        return np.bincount(self.rows.codes[-1])[self.design.encoding.levels[-1]].astype(float)

    @lazy
    def means(self) -> Floats:
        """The means of the columns and the target, over each intercept's rows."""
        if self.reduced:
            top = self.factor[: self.free]
            return top / top.diagonal()[:, None]
        sums = np.zeros((self.design.width + 1, self.free))
        for columns, target in self.total(self.design.degree).blocks():
            groups = columns if isinstance(columns, np.ndarray) else columns.rest
            own = groups[: self.free] if self.free > 1 else np.ones((1, len(target)))
            sums[:-1] += columns @ own.T
            sums[-1] += own @ target
        return (sums / self.counts).T

    @lazy
    def mean(self) -> Floats:
        """Each column's mean over all rows."""
        means = self.means[:, :-1]
        return means[0] if self.free == 1 else self.counts @ means / len(self.rows)

    def moments(self, parts: Matrix) -> tuple[Floats, Floats]:
        """The means and standard deviations of the columns' combinations, given as columns."""
        means, count = self.mean[: parts.shape[0]] @ parts, len(self.rows)
        if self.reduced:
            reduced = self.factor[: min(parts.shape[0], self.height), : parts.shape[0]] @ parts
            reduced[: self.free] -= self.factor.diagonal()[: self.free, None] * means
            return means, column_norms(reduced) / math.sqrt(count)
        squares, weights = np.zeros(len(means)), parts.T
        for columns, _ in self.total(self.design.degree).blocks():
            values = weights @ columns[: parts.shape[0]]
            values -= means[:, None]
            squares += np.vecdot(values, values)
        return means, np.sqrt(squares / count)

    @lazy
    def norms(self) -> Floats:
        """The length of each column."""
        if self.reduced:
            return column_norms(self.factor[: self.height, :-1])
        blocks = (columns for columns, _ in self.total(self.design.degree).blocks())
        squares = (
            np.vecdot(x, x) if isinstance(x, np.ndarray) else x.squared_norms() for x in blocks
        )
        return np.sqrt(sum(squares))
