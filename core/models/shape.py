"""The shape of a fitting problem: which methods suit it, and how long they take.

Times are for one core of a current server, and right to within a factor of about three.
"""

import math
from dataclasses import dataclass

from ..arrays import Floats

NARROW = 100  # up to this many columns, a QR factor costs less than a few passes over the rows
KEPT_CELLS = 16_000_000  # no cache of columns or of factors grows beyond 128 MB
_MILD_DEGREE = 4  # beyond it, terms need the QR factor's accuracy
_NANO = 1e-9


@dataclass(frozen=True)
class Shape:
    rows: int
    width: int  # columns, intercepts included
    entries: int  # the most columns that are not zero on one row
    scattered: int  # those of them that stand for a level or belong to a group
    outputs: int
    degree: int

    @property
    def is_sparse(self) -> bool:
        """Whether most columns are zero on any one row, as with a category of many levels."""
        return self.width > NARROW + 2 * self.entries + 16 * self.scattered

    @property
    def is_wide(self) -> bool:
        """Whether terms so outnumber rows that a Hessian is better taken in the rows' span."""
        return self.width > max(NARROW, 1.3 * self.rows)

    @property
    def row_cells(self) -> int:
        return self.entries if self.is_sparse else self.width

    @property
    def cells(self) -> int:
        return self.rows * self.row_cells

    @property
    def needs_factor(self) -> bool:
        """Whether the rows are reduced to a QR factor before anything else."""
        long = self.degree <= 2 and self.width > 20 and self.rows * self.width**2 > 2e7
        return (self.width <= NARROW and not long) or self.degree > _MILD_DEGREE

    def prefers_steps(self, lams: Floats) -> bool:
        """Whether ridge finds these λ sooner by steps than by the normal equations."""
        # Steps go with the root of the condition number. This is that of independent terms.
        rows, terms, lam = (
            math.sqrt(self.rows),
            math.sqrt(self.row_cells),
            min(lams[lams > 0], default=0),
        )
        condition = (lam + (rows + terms) ** 2) / (lam + max(rows - terms, 1e-3) ** 2)
        steps = max(12, 7 * math.sqrt(condition)) * (1 + len(lams))
        return self.has_rough_steps and not self.is_wide and self.hessian_price > steps

    def prefers_gram(self, lams: int) -> bool:
        """Whether the lasso finds this many λ sooner from one Gram matrix of all terms."""
        is_cheap, widest = (False, 700) if self.is_sparse else (self.hessian_price < 20, 1000)
        return self.rows > 1.5 * self.width and (is_cheap or (lams > 3 and self.width <= widest))

    def shares_factors(self, parts: int) -> bool:
        """Whether folds do better to stack their parts' factors than to start from their rows."""
        if self.width <= NARROW:
            return True
        tall = self.rows > (3 if self.needs_factor else 12) * self.width
        fits = min(self.rows, parts * self.width) * self.width <= KEPT_CELLS
        return tall and fits and (self.needs_factor or not self.is_sparse)

    @property
    def step_seconds(self) -> float:
        """One step of an iterative solver: a pass over the rows for the cost and its gradient."""
        products = self._dense_cells * (0.25 + self.outputs / 16)
        return (60_000 + products + 5 * self.rows * self.outputs + self._remaking) * _NANO

    @property
    def has_rough_steps(self) -> bool:
        """Whether all columns and some scores fit in memory, in single precision."""
        return (
            self.cells * (3 if self.is_sparse else 1) + 10 * self.rows * self.outputs
            <= 2 * KEPT_CELLS
        )

    @property
    def rough_step_seconds(self) -> float:
        products = self._dense_cells * (0.12 + self.outputs / 40)
        return (60_000 + products + 12 * self.rows * self.outputs) * _NANO

    @property
    def hessian_price(self) -> float:
        """The first Hessian, in rough steps. A wide table must first find its rows' span."""
        span = self.rows * self.width * (3 + self.rows / 45) * _NANO * self.is_wide
        return (self.hessian_seconds + span) / self.rough_step_seconds

    @property
    def hessian_seconds(self) -> float:
        """A Hessian and its Cholesky factor."""
        size = (self.rows if self.is_wide else self.width) * self.outputs
        products = self.rows * size**2 / 60 + self.cells * self.outputs
        if self.is_sparse and not self.is_wide:
            products = self.outputs**2 * (
                150_000 + self.cells * (self.entries / 30 + 5 * self.scattered)
            )
        return (products + self._remaking + size**3 / 120 + 8 * size**2) * _NANO

    def seconds(self, iterative: bool, lams: int, folds: int) -> float:
        """A path of this many λ on all rows, and again on each fold."""
        side, fits = min(self.rows, self.width), folds + 1
        shared = folds and self.shares_factors(folds)
        pace = (
            1 / 20 if self.needs_factor or shared else 0 if iterative or self.is_sparse else 1 / 60
        )
        summary = 6 * self.cells + pace * self.rows * self.width * side
        stacking = min(folds * self.width, self.rows) * self.width**2 / 30 if shared else 0
        each = (400_000 + 10_000 * folds * bool(shared) + stacking) * _NANO
        if iterative:
            hessians = (3 + lams / 3) * self.hessian_seconds
            each += hessians + (10 + 8 * lams) * self.step_seconds
        else:
            reflecting = side**3 / (60 if lams <= 3 else 20 if side <= 1000 else 8)
            each += (reflecting + lams * (2000 + self.width * side / 5)) * _NANO
        return summary * _NANO * (1 if shared else fits) + each * fits

    @property
    def _dense_cells(self) -> int:
        """So many cells of a dense matrix would take as long to multiply by."""
        return self.cells + (100_000 + 10 * self.rows * self.scattered) * self.is_sparse

    @property
    def _remaking(self) -> int:
        return 3 * self.cells if self.cells > KEPT_CELLS else 0
