"""Find columns that give the target away, and so are unlikely to be known before it is."""

from itertools import compress

import numpy as np
import pandas as pd
from scipy.special import gammaln

from ..arrays import Floats, Ints, Mask
from ..progress import tracked
from . import columns
from .plain import plain_columns

_FEWEST_ROWS = 10
_ROUNDING = 2e-4  # the share of the target's variance that a rounded copy may leave
_MOST_PARTS, _MOST_BANDS = 12, 20
_UNLIKELY = np.log(1e6)  # the odds against an order that chance must have


def giveaways(frame: pd.DataFrame, target: str, names: list[str], classifies: bool) -> list[str]:
    """Those of `names` that are the target in another form, or parts that sum to it."""
    classes = pd.factorize(frame[target])[0]
    y = None if classifies else columns.as_numbers(frame[target])
    plain = plain_columns(frame, names)
    numbers = dict(zip(plain.names, plain.numbers, strict=True))
    cleared = set(compress(plain.names, ~_may_tell(plain.numbers, classes, y)))
    found = []
    for name in tracked([name for name in names if name not in cleared]):
        if columns.is_number(column := frame[name]):
            numbers[name] = columns.as_numbers(column)
        found += [name] * _tells(column, numbers.get(name), classes, y)
    if y is not None:
        found += _parts({n: numbers[n] for n in names if n in numbers and n not in found}, y)
    return found


def _may_tell(numbers: Floats, wanted: Ints, y: Floats | None) -> Mask:
    """A quick test of many columns at once, passed by all for which `_tells` is true."""
    target = np.where(wanted < 0, np.nan, wanted) if y is None else y
    order = np.argsort(target)[: np.count_nonzero(~np.isnan(target))]
    if not len(numbers) or len(order) < _FEWEST_ROWS:
        return np.ones(len(numbers), dtype=bool)
    ordered, target, half = numbers.take(order, axis=1), target[order], len(order) // 2
    if y is None:  # the classes' ranges must not overlap
        starts = np.unique(target, return_index=True)[1]
        low, high = np.fmin.reduceat(ordered, starts, 1), np.fmax.reduceat(ordered, starts, 1)
        spans = np.fmax.reduce(high, axis=1) - np.fmin.reduce(low, axis=1)
        return ~(np.nansum(high - low, axis=1) > spans)
    before, after = ordered[:, :-1], ordered[:, 1:]
    has_bands = ((before < after) | (before > after)).sum(axis=1) < _MOST_BANDS
    low, high, apart = ordered[:, :half], ordered[:, -half:], target[:half] < target[-half:]
    rises, falls = ((low < high) & apart).sum(axis=1), ((low > high) & apart).sum(axis=1)
    return has_bands | (2 * np.abs(rises - falls) >= rises + falls)


def _tells(column: pd.Series, x: Floats | None, wanted: Ints, y: Floats | None) -> bool:
    """`x` and `y` are the column and the target as numbers; `wanted` codes the target's values."""
    own = pd.factorize(column if x is None else x)[0]
    known = (own >= 0) & (wanted >= 0)
    if known.sum() < max(_FEWEST_ROWS, len(known) / 2):
        return False
    if not known.all():
        own, wanted = (pd.factorize(codes[known])[0] for codes in (own, wanted))
        x, y = (None if values is None else values[known] for values in (x, y))
    if not own.max() or not wanted.max():
        return False
    has_levels = own.max() < len(own) / 4
    is_label = not columns.is_quantity(column) or (y is None and own.max() == wanted.max())
    if has_levels and is_label and len(np.unique(own * len(own) + wanted)) == own.max() + 1:
        return True  # each level has one value of the target
    if y is None:
        return x is not None and _are_bands(wanted, x)
    if has_levels and own.max() < _MOST_BANDS and _are_bands(own, y):
        return True
    return x is not None and _is_rescaled(x, y)


def _is_rescaled(x: Floats, y: Floats) -> bool:
    """True for a change of unit or a logarithm; on enough rows, for anything that keeps order."""
    order, half = np.argsort(x, kind="stable"), len(x) // 2
    across, up = x[order], y[order]
    if abs(np.sign(up[-half:] - up[:half]).sum()) < 0.8 * np.count_nonzero(up[-half:] != up[:half]):
        return False
    with np.errstate(all="ignore"):
        for a, b in (
            (across, up),
            (across, np.log(up)),
            (across, np.log1p(up)),
            (np.log(across), up),
        ):
            slopes = (b[-half:] - b[:half]) / (a[-half:] - a[:half])
            slopes = slopes[np.isfinite(slopes)]
            if len(slopes) and _is_rounding(b - np.median(slopes) * a, b):
                return True
    steps = np.diff(up)
    in_file_order = (np.diff(x) >= 0).all()  # a running total rises with any clock
    keeps_order = (steps >= 0).all() or (steps <= 0).all()
    return bool(keeps_order and np.count_nonzero(steps) >= 50 and not in_file_order)


def _usual(values: Floats) -> Ints:
    """The positions of all but the farthest few, which may be slips of the keyboard."""
    slips = max(len(values) // 50, len(values) >= 20)
    return np.argsort(np.abs(values - np.median(values)))[: len(values) - slips]


def _is_rounding(misses: Floats, y: Floats) -> bool:
    return bool(misses[_usual(misses)].var() < _ROUNDING * y[_usual(y)].var())


def _are_bands(labels: Ints, values: Floats) -> bool:
    """True where the labels were made by cutting the values. Real clusters lie well apart."""
    order = np.argsort(values, kind="stable")
    ordered, cuts = values[order], np.flatnonzero(np.diff(labels[order]))
    if len(cuts) != labels.max():
        return False
    below, above = ordered[cuts], ordered[cuts + 1]
    odds = gammaln(len(labels) + 1) - gammaln(np.bincount(labels) + 1).sum()
    if odds < _UNLIKELY or not (below < above).all():
        return False
    is_sign = len(cuts) == 1 and below[0] <= 0 <= above[0]
    usual_step = np.median(np.diff(np.unique(values)))
    return bool(is_sign or np.median(above - below) <= max(0.3 * values.std(), usual_step))


def _parts(numbers: dict[str, Floats], y: Floats) -> list[str]:
    """The columns that give `y` when added or subtracted, if there are any."""
    known = np.flatnonzero(~np.isnan(y))
    if len(numbers) < 2 or len(known) < _FEWEST_ROWS:
        return []
    known = known[_usual(y[known])]
    if not np.ptp(y[known]):
        return []
    x = np.array(list(numbers.values())).take(known, axis=1)
    x[np.isnan(x)] = 0
    x -= x.mean(axis=1, keepdims=True)
    y, sizes, chosen = y[known] - y[known].mean(), np.vecdot(x, x), list[int]()
    left, pulls, directions = sizes.copy(), x @ y, np.empty((0, len(y)))
    for _ in tracked(range(min(2 * _MOST_PARTS, len(x), len(y) // 2))):  # forward selection
        if not (is_new := left > 1e-12 * sizes).any():
            break
        chosen.append(int((np.abs(pulls) / np.sqrt(np.where(is_new, left, np.inf))).argmax()))
        direction = x[chosen[-1]]
        for _ in range(2):
            direction = direction - directions @ direction @ directions
        direction /= np.linalg.norm(direction) or 1
        along, directions = x @ direction, np.vstack([directions, direction])
        left, pulls = left - along**2, pulls - along * (direction @ y)
    signs = np.linalg.lstsq(x[chosen].T, y)[0].round().clip(-1, 1)
    if not _is_rounding(y - signs @ x[chosen], y):
        return []
    parts = set(np.array(chosen)[signs != 0])
    return [name for place, name in enumerate(numbers) if place in parts]
