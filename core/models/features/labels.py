"""The labels of a category or of a target, and each row's place among them."""

from itertools import repeat

import numpy as np
import pandas as pd

from ... import limits
from ...arrays import Floats, Ints
from ...messages import InputError, quoted, tr
from ...tables import columns
from ..spec import Spec


def places_among(column: pd.Series, known: tuple[str, ...], gap: int) -> Ints:
    codes, values = pd.factorize(column)
    place_of = dict(zip(known, range(len(known)), strict=True))
    return np.array([*map(place_of.get, _texts(values), repeat(-1)), gap])[codes]


def labels_of(column: pd.Series) -> tuple[tuple[str, ...], Ints]:
    """The sorted labels, then one for gaps, and each row's place among them."""
    codes, values = columns.as_labels(column)
    if len(values) > limits.MAX_WEIGHTS:
        raise InputError(
            tr(
                "{name} has {count:,} different labels, and each needs a weight; "
                "the limit is {most:,} weights. Remove it from the inputs.",
                name=quoted(column.name),
                count=len(values),
                most=limits.MAX_WEIGHTS,
            )
        )
    return (*_texts(values), tr("(missing)")), np.where(codes < 0, len(values), codes)


def _texts(values: pd.Index) -> list[str]:
    if isinstance(values.dtype, pd.StringDtype):
        return values.to_numpy().tolist()
    return [columns.label_text(value) for value in values]


def classes_of(frame: pd.DataFrame, spec: Spec) -> tuple[pd.Index | None, Floats]:
    """The target's sorted labels, or None for regression, and its values or class numbers."""
    target, name = columns.column_of(frame, spec.target), quoted(spec.target)
    if not spec.classifies:
        if columns.is_quantity(target) or target.dtype == bool:
            return None, columns.as_numbers(target)
        raise InputError(
            tr(
                "The target {name} holds labels, and regression needs numbers. "
                "Choose classification, or another target.",
                name=name,
            )
        )
    codes, classes = columns.as_labels(target)
    if len(classes) > limits.MAX_CLASSES:
        raise InputError(
            tr(
                "The target {name} has {count:,} different labels, and the limit is {most} "
                "classes. Choose another target, merge rare labels, or use regression if it holds "
                "numbers.",
                name=name,
                count=len(classes),
                most=limits.MAX_CLASSES,
            )
        )
    if len(classes) == 1:
        raise InputError(
            tr(
                "The target {name} has one class only, {label}, in the training rows. "
                "Choose a target with at least two classes.",
                name=name,
                label=quoted(classes[0]),
            )
        )
    return classes, np.where(codes < 0, np.nan, codes)
