"""Prepare every fold from one pass over the rows, exactly as a refit on its own rows would."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.linalg import lapack

from ..arrays import Floats, Mask
from ..lazy import lazy
from ..models.features.design import Design
from ..models.features.encoding import Encoding
from ..models.features.rows import Rows
from ..models.features.size import Size, check_time
from ..models.matrices import SMALL
from ..models.shape import NARROW
from ..models.solvers.loss_sums import LossSum, ReducedLossSum, RowLossSum
from ..models.solvers.qr import reduce_rows, triangle
from ..models.solvers.reduced_rows import ReducedRows
from ..progress import tracked
from .folds import Folds

_WORST_CONDITION = 1e5  # of one input's polynomials on a fold's rows


@dataclass(frozen=True, eq=False)
class Fold:
    training: ReducedRows
    held_out: Rows
    reduce: Callable[[], LossSum] | None  # the held-out rows, where their factors are at hand

    @lazy
    def _reduced(self) -> LossSum | None:
        return self.reduce() if self.reduce else None

    def total(self, degree: int) -> LossSum:
        return self._reduced or RowLossSum(self.training.design.at(degree), self.held_out)

    def scores(self, degree: int, weights: Floats, clip: bool) -> Floats:
        """The held-out rows' scores. Clipping changes no weight, so one fit serves either way."""
        design = self.training.design.at(degree)
        if clip != design.clip:
            own = design.encoding.rows is self.training.rows
            encoding = design.encoding if own else Encoding(self.training.rows)
            design = replace(design, encoding=encoding, clip=clip)
        return design.scores(self.held_out, weights)


class FoldFactors:
    """Makes the folds. Where that pays, it reduces their parts once, in the basis of all rows."""

    def __init__(self, rows: Rows, folds: Folds, degree: int) -> None:
        self.rows, self.folds = rows, folds
        check_time(Size(rows).seconds(degree, folds=len(folds.plan), iterative=False))
        self.design = Design.learn(rows, degree)
        self._wide = (
            replace(self.design, with_references=True) if rows.schema.categorical else self.design
        )
        self.shares = self._wide.shape(len(rows)).shares_factors(len(folds.parts))
        if not self.shares:
            return
        # Each fold fills gaps with its own medians, so rows with gaps cannot be shared.
        gappy = np.isnan(rows.all_numbers.sum(axis=0))
        self._gappy = [part[gappy[part]] for part in folds.parts]
        self._has_gaps = any(map(len, self._gappy))
        self._factors = [
            _packed(reduce_rows(self._wide, rows.at(part[~gappy[part]])))
            for part in tracked(folds.parts)
        ]

    def whole(self) -> ReducedRows:
        if not (self.shares and self.folds.covering):
            return ReducedRows(self.rows, self.design)
        factor = self._stack(self.design, range(len(self.folds.parts)))
        return ReducedRows(self.rows, self.design, factor)

    def split(self, number: int) -> tuple[Rows, Rows]:
        train, held_out = (self.rows.at(self.folds.index(p)) for p in self.folds.plan[number])
        return train, held_out

    def fold(self, number: int) -> Fold:
        train_parts, held_parts = self.folds.plan[number]
        rows, held_out = self.split(number)
        design = self.design
        if not self.shares:
            return Fold(ReducedRows.of(rows, design.degree), held_out, None)
        if self._has_gaps or rows.schema.categorical or design.clip:
            design = replace(design, encoding=Encoding(rows))
        # The shared factors know nothing of this fold's ranges, to which it would clip.
        reduces = rows.schema.classes is None and not design.clip
        if self._same_columns(design):
            factor = self._stack(design, train_parts)
            if _well_conditioned(design, factor):
                reduce = partial(self._held_out_sum, design, held_parts, held_out)
                return Fold(
                    ReducedRows(rows, design, factor), held_out, reduce if reduces else None
                )
        return Fold(ReducedRows.of(rows, design.degree), held_out, None)

    def _held_out_sum(self, design: Design, parts: Sequence[int], rows: Rows) -> LossSum:
        pieces = list(self._pieces(design, parts))
        return ReducedLossSum(np.vstack(pieces) if pieces[1:] else pieces[0], len(rows))

    def _same_columns(self, design: Design) -> bool:
        """False if the fold lacks a group, or its median is a value that the basis cannot see."""
        if design.layout.free != self.design.layout.free:
            return False
        if not self._has_gaps:
            return True
        new_fill = design.encoding.fills != self.design.encoding.fills
        return not (new_fill & (design.basis.distinct <= design.degree)).any()

    def _stack(self, design: Design, parts: Sequence[int]) -> Floats:
        pieces = self._pieces(design, parts)
        few = design.width <= NARROW
        return triangle([np.vstack(list(pieces))] if few else pieces, design.width + 1)

    def _pieces(self, design: Design, parts: Sequence[int]) -> Iterator[Floats]:
        """The parts' factors in this design's columns, one at a time."""
        kept: Mask | slice = slice(None)
        if design.schema.categorical:
            wide, own = self._wide.layout, set(map(tuple, design.layout.indicators.tolist()))
            kept = np.ones(self._wide.width + 1, dtype=bool)
            kept[wide.indicator_columns] = [tuple(pair) in own for pair in wide.indicators.tolist()]
        for factor in (self._factors[part] for part in parts):
            if factor.ndim == 1:
                factor = lapack.dtpttr(self._wide.width + 1, factor)[0]
            yield factor[:, kept]
        if self._has_gaps:
            gappy = np.concatenate([self._gappy[part] for part in parts])
            yield reduce_rows(design, self.rows.at(gappy))


def _packed(factor: Floats) -> Floats:
    """A large triangle as one vector, in half the memory. Anything else as it is."""
    is_large = len(factor) > SMALL and len(factor) == factor.shape[1]
    return lapack.dtrttp(factor)[0] if is_large else factor


def _well_conditioned(design: Design, factor: Floats) -> bool:
    """False when the fold lacks rows that the basis leans on: an outlier, or a rare value."""
    terms, layout, inputs = design.monomials, design.layout, len(design.schema.numeric)
    if not inputs:
        return True
    columns = factor[:, :-1]
    if design.schema.categorical or layout.waves:
        owner = layout.monomial[:, None] == np.arange(len(terms.factors))
        owner[layout.unscaled_columns] = False
        columns = columns @ owner
    powers = columns.T[terms.pure]  # inputs × powers × reduced rows
    gram = powers @ powers.mT
    # Raising the diagonal of powers that no row can tell apart takes them out of the test.
    diagonal = np.einsum("ijj->ij", gram)
    diagonal *= 1 - _WORST_CONDITION**-2
    diagonal += np.arange(design.degree + 1) >= design.basis.distinct[:, None]
    try:
        np.linalg.cholesky(gram)
    except np.linalg.LinAlgError:
        return False
    return True
