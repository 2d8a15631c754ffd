"""Columns of plain numbers, read together: pandas takes longer to hand out one than to copy it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, repeat

import numpy as np
import pandas as pd

from ..arrays import Floats

_MANY = 6  # fewer columns are quicker one by one
_ORDINARY = 1e100
_TYPES = {type(np.dtype(code)) for code in "fd" + np.typecodes["AllInteger"]}


@dataclass(frozen=True, eq=False)
class Plain:
    names: tuple[str, ...]
    numbers: Floats  # a new array of columns × rows, with NaN for gaps
    complete: bool


def plain_columns(frame: pd.DataFrame, names: Sequence[str]) -> Plain:
    """Those of `names` that need no closer look, in the same order. It may leave out any."""
    nothing = Plain((), np.empty((0, len(frame))), True)
    if len(names) < _MANY or not frame.columns.is_unique:
        return nothing
    is_plain = list(map(_TYPES.__contains__, map(type, frame.dtypes.tolist())))
    labels = frame.columns.to_numpy().tolist()
    place_of = dict(compress(zip(labels, range(len(labels)), strict=True), is_plain))
    places = np.fromiter(map(place_of.get, names, repeat(-1)), int, len(names))
    if not (found := places >= 0).any():
        return nothing
    places = places[found]
    if all(is_plain) and len(places) > 0.8 * len(labels) and (np.diff(places) == 1).all():
        values = frame.to_numpy(dtype=float, copy=True).T[places[0] : places[-1] + 1]
    else:
        values = frame.take(places, axis=1).to_numpy(dtype=float, copy=True).T
    numbers = np.ascontiguousarray(values)
    with np.errstate(over="ignore", invalid="ignore"):
        doubtful = ~(np.vecdot(numbers, numbers) < _ORDINARY**2)
    if not (complete := not doubtful.any()):
        doubtful[doubtful] = (np.abs(numbers[doubtful]) > _ORDINARY).any(axis=1)  # gaps are plain
        found[found] = ~doubtful
        numbers = numbers[~doubtful] if doubtful.any() else numbers
    return Plain(tuple(compress(names, found.tolist())), numbers, complete)
