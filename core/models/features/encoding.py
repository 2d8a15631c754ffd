"""What training rows decide about gaps and categories, to be replayed on any other rows."""

import numpy as np

from ...arrays import Floats, Ints
from ...lazy import lazy
from .rows import Rows


class Encoding:
    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        counts = [np.bincount(codes) for codes in rows.codes]
        self.levels = tuple(np.flatnonzero(count) for count in counts)  # the codes present
        self.references = tuple(int(count.argmax()) for count in counts)  # the most frequent

    @lazy
    def fills(self) -> Floats:
        """The median of each numeric input."""
        present = (values[~np.isnan(values)] for values in self.rows.numbers)
        return np.array([np.median(values) if len(values) else 0.0 for values in present])

    @lazy
    def ranges(self) -> Floats:
        """The least and the greatest value of each numeric input: 2 × inputs."""
        return ranges_of(self.filled(self.rows))

    def clipped(self, numbers: Floats) -> Floats:
        return numbers.clip(*self.ranges[:, :, None])

    def filled(self, rows: Rows) -> Floats:
        numbers = rows.numbers
        if rows.complete or not (gaps := np.isnan(numbers)).any():
            return numbers
        return np.where(gaps, self.fills[:, None], numbers)

    def known(self, column: int, codes: Ints) -> Ints:
        """`codes` with each unseen level replaced by the reference."""
        return np.where(np.isin(codes, self.levels[column]), codes, self.references[column])


def ranges_of(numbers: Floats) -> Floats:
    return np.array([numbers.min(axis=1), numbers.max(axis=1)])
