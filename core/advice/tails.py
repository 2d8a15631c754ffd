"""Which degrees are safe on rows that validation cannot see: beyond and between the farthest."""

import numpy as np

from ..arrays import Floats
from ..lazy import lazy
from ..models.features.encoding import Encoding
from ..models.features.rows import Rows
from ..models.spec import MAX_DEGREE

_EVEN_REACH = 2.1  # standard deviations, within which evenly spread values stay
_SKEWED = 0.7
_FEW_VALUES = 5  # flags and ratings have no tail
_DEGREES_PER_GAP = 1.4  # times the number of its widest gaps that fit in an input's range
_MODEST_DEGREE = 4


class Tails:
    def __init__(self, rows: Rows) -> None:
        self._rows, self._has_dates = rows, bool(rows.schema.dates)

    def allows(self, degree: int) -> bool:
        return degree <= _MODEST_DEGREE or degree <= self._top

    def needs_clipping(self, degree: int) -> bool:
        return degree > 1 and degree > self._top_unclipped

    @lazy
    def _values(self) -> Floats:
        values = np.sort(Encoding(self._rows).filled(self._rows))
        return values[np.count_nonzero(np.diff(values), axis=1) >= _FEW_VALUES]

    @lazy
    def _top_unclipped(self) -> int:
        """The highest degree that needs no clipping: lower, the farther new rows may lie."""
        if self._has_dates or not self._values.size:  # dates only move on
            return 1 if self._has_dates else MAX_DEGREE
        scores = _z_scores(self._values)
        farthest = np.abs(scores).max(axis=1)
        is_open = farthest > _EVEN_REACH
        is_skewed = np.abs(np.vecdot(scores * scores, scores) / scores.shape[1]) > _SKEWED
        beyond_normal = farthest > np.sqrt(2 * np.log(scores.size)) + 0.3
        if (beyond_normal | (is_open & is_skewed)).any():
            return 1
        return 2 if is_open.any() else _MODEST_DEGREE

    @lazy
    def _top(self) -> int:
        """The highest degree at all. A high one swings freely across a long tail's last gap."""
        values = self._values
        if self._has_dates or not values.size:
            return _MODEST_DEGREE if self._has_dates else MAX_DEGREE
        gaps = np.diff(values).max(axis=1) / np.ptp(values, axis=1)
        # Without its ends, an even input with one slip of the keyboard has no tail.
        has_tail = np.abs(_z_scores(values[:, 1:-1])).max(axis=1) > _EVEN_REACH
        widest = gaps[has_tail].max(initial=1 / MAX_DEGREE)
        return int(np.clip(_DEGREES_PER_GAP / widest, _MODEST_DEGREE, MAX_DEGREE))


def _z_scores(values: Floats) -> Floats:
    centered = values - values.mean(axis=1, keepdims=True)
    return centered / centered.std(axis=1, keepdims=True).clip(1e-300)
