"""What training rows decide about gaps and categories, to be replayed on any other rows."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .rows import Rows


@dataclass(frozen=True, eq=False)
class Encoding:
    fills: Floats  # the median of each numeric input
    levels: tuple[Ints, ...]  # the codes present in each categorical column
    references: tuple[int, ...]  # the most frequent code in each

    @classmethod
    def learn(cls, rows: Rows) -> "Encoding":
        return cls(medians(rows), *count_levels(rows))

    def filled(self, rows: Rows) -> Floats:
        numbers = rows.numbers
        np.copyto(numbers, self.fills[:, None], where=np.isnan(numbers))
        return numbers

    def known(self, column: int, codes: Ints) -> Ints:
        """`codes` with each unseen level replaced by the reference."""
        return np.where(np.isin(codes, self.levels[column]), codes, self.references[column])


def medians(rows: Rows) -> Floats:
    present = (values[~np.isnan(values)] for values in rows.numbers)
    return np.array([np.median(values) if len(values) else 0.0 for values in present])


def count_levels(rows: Rows) -> tuple[tuple[Ints, ...], tuple[int, ...]]:
    counts = [np.bincount(codes) for codes in rows.codes]
    return tuple(np.flatnonzero(c) for c in counts), tuple(int(c.argmax()) for c in counts)
