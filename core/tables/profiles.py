"""What each column could be: a target, an input, an ID."""

import re
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from .. import limits
from ..arrays import Floats, Ints
from ..messages import InputError, tr
from ..progress import tracked
from . import columns
from .plain import plain_columns

MOST_LEVELS = 50  # of a column offered as a group, or to split by
_SAMPLE = 2000
_ID_NAME = re.compile(
    r"(^|[\W_])(id|index|no|nr|number|code)\.?$|(?-i:[a-z]I[dD]$)|[编編序学學][号號]", re.I
)
_STEP_NAME = re.compile(  # of a count that measures something
    r"^[xt]\d*$|(?<![a-z])(time|year|quarter|month|week|day|hour|minute|second|period|step|age"
    r"|jahr|monat|woche|tag|année|mois|semaine|jour|año|mes|día)s?(?![a-z])|[年月周週日天时時期]",
    re.I,
)
_LAST_YEAR = 2200
_MANY_MEASUREMENTS = 8
_TARGET_NAME = re.compile(
    r"^(y|target|label|class|outcome|survived|sales|mpg)$|price|preis|prix|precio|salary"
    r"|价格|價格|房价|房價|售价|总价|月租|销量|銷量|销售额|标签",
    re.I,
)


class ColumnProfile(NamedTuple):
    kind: str  # "number", "date" or "text"
    distinct: int  # exact up to MOST_LEVELS; beyond that, at least this many
    filled: float  # the share of rows with a value
    is_id: bool

    @property
    def has_levels(self) -> bool:
        return 2 <= self.distinct <= MOST_LEVELS

    @property
    def suggests_classes(self) -> bool:
        return self.kind == "text" or self.distinct == 2


def profile_of(column: pd.Series) -> ColumnProfile:
    kind = "date" if columns.is_date(column) else "number" if columns.is_number(column) else "text"
    values = column.array  # a Series would cost more than the work, on thousands of columns
    is_known, step = ~pd.isna(values), max(1, len(values) // _SAMPLE)
    sample = values[::step][is_known[::step]]
    distinct = len(sample.unique())
    unique = distinct == len(sample) > 2
    if distinct <= MOST_LEVELS and step > 1:
        distinct = column.nunique()
    is_id = unique and kind == "text"
    if (
        unique
        and kind == "number"
        and (np.round(sample := np.asarray(sample, float)) == sample).all()
    ):
        is_id = is_named_as_id(column.name) or _counts_rows(column)
    return ColumnProfile(kind, int(distinct), float(is_known.sum()) / max(len(values), 1), is_id)


def profiles_of(frame: pd.DataFrame) -> dict[str, ColumnProfile]:
    """Of every column. Those that a sample of plain numbers settles are done together."""
    names, step = frame.columns.tolist(), max(1, len(frame) // _SAMPLE)
    plain, found = plain_columns(frame.iloc[::step], names), {}
    if plain.names and len(frame):
        ordered = np.sort(plain.numbers)
        known = (ordered == ordered).sum(axis=1)
        distinct = (ordered[:, 1:] > ordered[:, :-1]).sum(axis=1) + (known > 0)
        may_be_id = np.floor(ordered[:, 0]) == ordered[:, 0]
        whole = ordered[may_be_id]
        may_be_id[may_be_id] = ~(np.floor(whole) < whole).any(axis=1) & (
            (distinct == known)[may_be_id] | (np.abs(whole) > 2**53).any(axis=1)
        )
        settled = ~may_be_id & ((distinct > MOST_LEVELS) | (step == 1))
        filled = known if step == 1 else frame.count()[list(plain.names)].to_numpy()
        own = zip(plain.names, distinct.tolist(), (filled / len(frame)).tolist(), strict=True)
        found = {n: ColumnProfile("number", d, f, False) for n, d, f in compress(own, settled)}
    return {n: found.get(n) or profile_of(columns.column_of(frame, n)) for n in tracked(names)}


def is_named_as_id(name: object) -> bool:
    return bool(_ID_NAME.search(str(name)))


def _counts_rows(column: pd.Series) -> bool:
    """True for 1, 2, 3, …, also in any order and with up to half of them set aside for testing."""
    count, low, high = column.count(), column.min(), column.max()
    from_start = 0 <= low <= 1 + count // 8 or (count >= 100 and high > _LAST_YEAR)
    dense = high - low < (2.2 * count if count >= 20 else count)
    return bool(from_start and dense and not _STEP_NAME.search(str(column.name)))


def guess_target(frame: pd.DataFrame, profiles: dict[str, ColumnProfile] | None = None) -> str:
    """The column that a table most likely exists to predict.

    That is one with a telling name, the only labels among many measurements, or else the last.
    """
    known = profiles or profiles_of(frame)
    if len(known) < 2:
        raise InputError(
            tr(
                "The table has one column, and a fit needs a target and an input. If the file has "
                "more, choose its separator on the Data page."
            )
        )

    def predictable(name: str) -> bool:
        profile = known[name]
        if profile.distinct < 2 or profile.kind == "date" or profile.is_id:
            return False
        if not profile.suggests_classes:
            return True
        if profile.distinct > limits.MAX_CLASSES:
            return False
        counts = frame[name].value_counts()
        rare = counts[counts < 3]  # a few are slips of the keyboard; many make it free text
        return len(counts) - len(rare) >= 2 and rare.sum() <= max(1, 0.1 * counts.sum())

    usable = [name for name in reversed(known) if predictable(name)]
    labels = [name for name in usable if known[name].suggests_classes]
    measured = [name for name in usable if name not in labels]
    # A last column of whole numbers, after fractions, is more likely a grade than a measurement.
    lone = len(labels) == 1 and len(measured) >= _MANY_MEASUREMENTS
    lone = lone and bool((frame[measured[0]].dropna() % 1 != 0).any())

    def merit(name: str) -> tuple[bool, ...]:
        profile, telling = known[name], bool(_TARGET_NAME.search(str(name)))
        plain = profile.kind == "number" or profile.distinct == 2 or name == frame.columns[-1]
        return profile.filled > 0.5, telling, lone and name in labels, plain

    usable = usable or [name for name in reversed(known) if known[name].kind == "number"]
    return max(usable or [list(known)[-1]], key=merit)


def guess_input(
    frame: pd.DataFrame, profiles: dict[str, ColumnProfile], target: str, train: Ints
) -> str:
    """The numeric input that best predicts the target in the training rows."""

    def standing(name: str) -> tuple[bool, ...]:
        profile = profiles[name]
        varies = profile.distinct > 1
        return (
            varies,
            profile.kind != "text",
            not profile.is_id,
            profile.filled > 0.5,
            profile.distinct > 2,
        )

    others = [name for name in profiles if name != target]
    best = max(map(standing, others))
    others = [name for name in others if standing(name) == best]
    if profiles[others[0]].kind == "text":
        return min(others, key=lambda name: profiles[name].distinct)
    sample = frame.iloc[train[:: max(1, len(train) // _SAMPLE)]].dropna(subset=[target])
    if profiles[target].kind == "text":
        wanted = pd.factorize(sample[target])[0][:, None] == np.arange(limits.MAX_CLASSES)
    else:
        wanted = columns.as_numbers(sample[target])[:, None]
    return min(others, key=lambda name: _left_over(columns.as_numbers(sample[name]), wanted * 1.0))


def _left_over(values: Floats, wanted: Floats) -> float:
    """The squared error that a cubic in `values` leaves, or a line where rows are few."""
    known = ~np.isnan(values)
    if not known.any():
        return np.inf
    values = np.where(known, values - np.median(values[known]), 0)
    terms = np.vander(values / (np.abs(values).max() or 1), 4 if len(values) > 20 else 2)
    return float(((terms @ np.linalg.lstsq(terms, wanted)[0] - wanted) ** 2).sum())
