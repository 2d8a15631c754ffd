"""A column as numbers, or as labels."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from ..arrays import Floats, Ints
from ..messages import InputError, listed, quoted, tr

_EPOCH = pd.Timestamp(0).as_unit("s")
_LARGEST = 1e140  # squares and their sums must stay finite


def is_date(column: pd.Series) -> bool:
    return bool(types.is_datetime64_any_dtype(column.dtype))


def is_number(column: pd.Series) -> bool:
    if column.dtype == object:
        return types.infer_dtype(column) in ("integer", "floating", "mixed-integer-float")
    return types.is_numeric_dtype(column.dtype) and not types.is_bool_dtype(column.dtype)


def is_quantity(column: pd.Series) -> bool:
    return is_number(column) or is_date(column)


def column_of(frame: pd.DataFrame, name: str) -> pd.Series:
    if name not in frame.columns:
        raise InputError(
            tr(
                "The table has no column {name}. Its columns are {names}; "
                "choose one of them, or add the column.",
                name=quoted(name),
                names=listed(frame.columns, 8),
            )
        )
    column = frame[name]
    if isinstance(column, pd.DataFrame):
        raise InputError(tr("Two columns are named {name}. Rename one of them.", name=quoted(name)))
    return column


def as_numbers(column: pd.Series) -> Floats:
    """Floats, with NaN for gaps and infinities. Dates count days since 1970."""
    if is_date(column):
        column = (column.dt.tz_localize(None) - _EPOCH) / pd.Timedelta(days=1)
    elif not types.is_numeric_dtype(column.dtype):
        parsed = pd.to_numeric(column, errors="coerce")
        words = column[parsed.isna() & column.notna()]
        if len(words):
            raise InputError(
                tr(
                    "{name} must hold numbers, but it holds {value}. "
                    "Correct that cell, or choose another column.",
                    name=quoted(column.name),
                    value=quoted(words.iloc[0]),
                )
            )
        column = parsed
    values = column.to_numpy(dtype=float, na_value=np.nan)
    if (np.abs(values) > _LARGEST).any():
        values = np.where(np.isinf(values), np.nan, values)
        if (np.abs(values) > _LARGEST).any():
            raise InputError(
                tr(
                    "{name} holds numbers beyond {most:g}, too large to square. Use a larger unit.",
                    name=quoted(column.name),
                    most=_LARGEST,
                )
            )
    return values


def as_dates(days: Floats) -> Floats:
    """Days since 1970 as dates, kept within the years 1 to 9999."""
    return np.round(np.clip(days, -719_000, 2_932_000) * 86_400).astype("datetime64[s]")


def label_text(value: Any) -> str:
    """One spelling per label, so that 1 in one file is 1.0 in another."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def as_labels(column: pd.Series) -> tuple[Ints, pd.Index]:
    """The sorted distinct values, and each row's place among them (−1 for a gap)."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    try:
        return pd.factorize(column, sort=True)
    except TypeError:  # values of several types have no order of their own
        return pd.factorize(column.map(label_text, na_action="ignore"), sort=True)


def labelled_and_dated(frame: pd.DataFrame) -> tuple[set[str], set[str]]:
    """The names of the columns that hold labels, and of those that hold dates."""
    kinds = zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True)
    others = {name: column_of(frame, name) for name, own in kinds if own.kind not in "fiu"}
    labelled = {name for name, column in others.items() if not is_quantity(column)}
    return labelled, {name for name, column in others.items() if is_date(column)}
