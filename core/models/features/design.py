"""The columns of a model, and their values on any rows.

Columns are held in this order, so that every lower degree is a leading block:

    one intercept per group level | seasons | category indicators | polynomial terms by degree
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints, Mask
from ...lazy import lazy
from ..matrices import Matrix, assemble
from ..shape import Shape
from ..sparse_columns import SparseColumns
from .basis import Basis
from .encoding import Encoding, ranges_of
from .monomials import Monomials, monomials
from .rows import Rows, Schema
from .size import Size

SHARED = -1
_HUGE = 1e100  # far outside the training range; capped so that squared errors stay finite


@dataclass(frozen=True, eq=False)
class Layout:
    free: int  # intercepts, which are never penalized
    waves: int  # seasonal terms
    indicators: Ints  # (categorical column, code) of each
    monomial: Ints  # of every column; 0 for intercepts, seasons and indicators
    level: Ints  # the group code that a column belongs to, or SHARED
    degree: Ints

    @property
    def indicator_columns(self) -> slice:
        start = self.free + self.waves
        return slice(start, start + len(self.indicators))

    @property
    def wave_columns(self) -> slice:
        return slice(self.free, self.free + self.waves)

    @property
    def unscaled_columns(self) -> slice:
        """Seasons and indicators, which no basis or scaling changes."""
        return slice(self.free, self.indicator_columns.stop)


@dataclass(frozen=True, eq=False)
class Design:
    schema: Schema
    encoding: Encoding
    basis: Basis
    clip: bool = False  # hold inputs at the encoding's ranges
    with_references: bool = False  # keep every level's indicator, for folds to choose from

    @classmethod
    def learn(cls, rows: Rows, degree: int) -> "Design":
        Size(rows).check(degree)
        encoding = Encoding(rows)
        encoding.ranges = ranges_of(numbers := encoding.filled(rows))
        basis = Basis.learn(numbers, encoding.ranges, degree)
        return cls(rows.schema, encoding, basis, rows.schema.spec.clip)

    @property
    def degree(self) -> int:
        return self.basis.nodes.shape[1]

    @property
    def width(self) -> int:
        return len(self.layout.monomial)

    @lazy
    def monomials(self) -> Monomials:
        return monomials(len(self.schema.numeric), self.degree, self.schema.spec.cross_terms)

    def at(self, degree: int) -> "Design":
        return self if degree == self.degree else replace(self, basis=self.basis.at(degree))

    def width_at(self, degree: int) -> int:
        return int(self.layout.degree.searchsorted(degree, side="right"))

    @lazy
    def layout(self) -> Layout:
        spec, encoding, terms = self.schema.spec, self.encoding, self.monomials
        categories = len(self.schema.categorical) - (spec.group is not None)
        indicators = np.empty((0, 2), dtype=int)
        for column, codes in enumerate(encoding.levels[:categories]):
            kept = codes[self.with_references | (codes != encoding.references[column])]
            indicators = np.vstack([indicators, np.column_stack([0 * kept + column, kept])])
        monomial = np.arange(len(terms.factors))
        level, free = np.full(len(monomial), SHARED), 1
        if spec.group is not None:
            levels, free = encoding.levels[-1], len(encoding.levels[-1])
            names = self.schema.numeric if spec.group_inputs is None else spec.group_inputs
            own = {self.schema.numeric.index(name) for name in names}
            grouped = [all(i in own for i, _ in factors) for factors in terms.factors]
            monomial = monomial.repeat(np.where(grouped, free, 1))
            level = np.concatenate([levels if is_own else [SHARED] for is_own in grouped])
        waves = len(self.schema.waves)
        if unscaled := waves + len(indicators):
            monomial = np.insert(monomial, free, np.zeros(unscaled, dtype=int))
            level = np.insert(level, free, np.full(unscaled, SHARED))
        return Layout(free, waves, indicators, monomial, level, terms.powers.sum(axis=1)[monomial])

    @lazy
    def vanishing(self) -> Ints:
        """Columns that are zero on all training rows, since an input has too few values."""
        terms = self.monomials
        distinct = np.append(self.basis.distinct, 1)[terms.inputs]
        return np.flatnonzero((terms.powers >= distinct)[self.layout.monomial].any(axis=1))

    def shape(self, rows: int) -> Shape:
        entries = len(self.monomials.factors) + self.layout.waves + len(self.schema.categorical)
        scattered = len(self.schema.categorical)
        scattered += 0 if self.layout.free == 1 else int(self._first_copies[1].sum())
        return Shape(rows, self.width, entries, scattered, self.schema.outputs, self.degree)

    def matrix(self, rows: Rows) -> Floats:
        """The columns on these rows: columns × rows."""
        layout, values, codes = self.layout, self._without_categories(rows), rows.codes
        if not self.schema.categorical:
            return values
        values = values[self._sources]
        column, code = layout.indicators.T
        values[layout.indicator_columns] = codes[column] == code[:, None]
        if self.schema.spec.group is not None:
            level = layout.level[:, None]
            values *= (level == SHARED) | (level == self.encoding.known(-1, codes[-1]))
        return values

    def sparse_matrix(self, rows: Rows) -> SparseColumns:
        layout, values, codes = self.layout, self._without_categories(rows), rows.codes
        first, is_grouped = self._first_copies
        places = first[is_grouped, None].repeat(len(rows), axis=1)
        if is_grouped.any():
            places += self.encoding.levels[-1].searchsorted(self.encoding.known(-1, codes[-1]))
        # One spare code on the right stands for labels that training never had.
        lookup = np.zeros((len(codes), max(map(len, self.schema.labels)) + 1), dtype=int)
        lookup[*layout.indicators.T] = np.arange(self.width)[layout.indicator_columns]
        own = np.take_along_axis(lookup, codes, axis=1)
        entries, places = np.vstack([values[is_grouped], own > 0]), np.vstack([places, own])
        starts = np.arange(0, entries.size + 1, len(entries))
        rest = sparse.csc_array(
            (entries.T.ravel(), places.T.ravel(), starts), (self.width, len(rows))
        )
        rest.eliminate_zeros()
        full = values[~is_grouped] if is_grouped.any() else values
        return SparseColumns(full, first[~is_grouped], rest)

    def blocks(self, rows: Rows, outputs: int = 1) -> Iterator[tuple[Matrix, Floats]]:
        """The columns and the target, a few rows at a time, and sparse where that is quicker."""
        shape = self.shape(len(rows))
        make = self.sparse_matrix if shape.is_sparse else self.matrix
        return ((make(block), block.target) for block in rows.blocks(shape.row_cells * outputs))

    def scores(self, rows: Rows, weights: Floats) -> Floats:
        """The scores (…, outputs, rows) of weights of shape (…, columns, outputs)."""
        flat, shape = weights.mT.reshape(-1, weights.shape[-2]), weights.mT.shape[:-1]
        pieces = [flat @ columns for columns, _ in self.blocks(rows)]
        return np.hstack(pieces or [np.empty((len(flat), 0))]).reshape(*shape, len(rows))

    def spread_out(self, change: Floats) -> Matrix:
        """Extend a change of basis between monomials, from `Monomials.expand`, to all columns."""
        rows, columns, pairs = self._pattern
        values = change if len(pairs) == len(change) else np.append(change, 1)[pairs]
        return assemble(values, rows, columns, (self.width, self.width))

    def parts(self, degree: int) -> tuple[Ints, Ints, Ints]:
        """The columns that make up each monomial up to `degree`: column, monomial, and pair.

        Intercepts and vanishing columns are left out.
        """
        rows, monomials, pairs = self._parts
        end = monomials.searchsorted(self.layout.monomial[self.width_at(degree) - 1], "right")
        return rows[:end], monomials[:end], pairs[:end]

    @lazy
    def _parts(self) -> tuple[Ints, Ints, Ints]:
        rows, columns, pairs = self._pattern
        counted = self.layout.monomial > 0
        counted[self.vanishing] = False
        kept = counted[rows]
        return rows[kept], self.layout.monomial[columns[kept]], pairs[kept]

    @lazy
    def _pattern(self) -> tuple[Ints, Ints, Ints]:
        """Each entry of a change of basis: its row, its column, and its pair of monomials.

        The pair is −1 for the columns that no basis changes.
        """
        lower, upper = self.monomials.pairs
        if self.width == len(self.monomials.factors):
            return lower, upper, np.arange(len(lower))
        _, first, copies = np.unique(self.layout.monomial, return_index=True, return_counts=True)
        copies[0] = self.layout.free
        pairs = np.arange(len(lower)).repeat(copies[lower])
        copy = np.arange(len(pairs)) - pairs.searchsorted(pairs)
        lower, upper = lower[pairs], upper[pairs]
        same = np.arange(self.width)[self.layout.unscaled_columns]
        return (
            np.append(first[lower] + copy, same),
            np.append(first[upper] + copy * (copies[upper] > 1), same),
            np.append(pairs, np.full(len(same), -1)),
        )

    @lazy
    def _sources(self) -> Ints:
        """Each column's place among the columns that there would be without categories."""
        layout = self.layout
        sources = layout.monomial + layout.waves * (layout.monomial > 0)
        sources[layout.wave_columns] = 1 + np.arange(layout.waves)
        return sources

    @lazy
    def _first_copies(self) -> tuple[Ints, Mask]:
        """The first column from each of those sources, and whether each group has its own."""
        _, first, copies = np.unique(self._sources, return_index=True, return_counts=True)
        copies[0] = self.layout.free
        return first, copies > 1

    def _without_categories(self, rows: Rows) -> Floats:
        numbers = self.encoding.filled(rows)
        with np.errstate(over="ignore", invalid="ignore"):
            table = self.basis.values(self.encoding.clipped(numbers) if self.clip else numbers)
            values = self.monomials.evaluate(table)
            top = table[-len(numbers) :].ravel()
            within = top @ top < _HUGE**2
        if not within:
            values = np.nan_to_num(values).clip(-_HUGE, _HUGE)
        if not self.schema.waves:
            return values
        # Seasons go on where the trend is held.
        return np.vstack([values[:1], *(w.values(numbers) for w in self.schema.waves), values[1:]])
