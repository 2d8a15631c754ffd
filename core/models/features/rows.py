"""A table's rows as arrays, with each column's role fixed by the training table."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse

import numpy as np
import pandas as pd

from ...arrays import Floats, Ints, Mask
from ...lazy import lazy
from ...messages import N_, InputError, Note, listed, quoted, sentences, tr, trn
from ...progress import tracked
from ...tables import columns
from ...tables.plain import Plain, plain_columns
from ..spec import Spec
from .labels import classes_of, labels_of, places_among
from .seasons import Wave, waves_of

_WANTS_DATES = N_("{name} must hold dates, such as 2024-01-31, as it did in training.")
_WANTS_NUMBERS = N_("{name} must hold numbers, as it did in training.")


@dataclass(frozen=True, eq=False)
class Schema:
    spec: Spec
    numeric: tuple[str, ...]
    dates: frozenset[str]
    categorical: tuple[str, ...]  # the group, if any, comes last
    labels: tuple[tuple[str, ...], ...]  # of each categorical column; the last stands for a gap
    classes: pd.Index | None

    @property
    def outputs(self) -> int:
        """Scores per row: one, or one per class beyond two classes."""
        return 1 if self.classes is None or len(self.classes) == 2 else len(self.classes)

    @lazy
    def waves(self) -> tuple[Wave, ...]:
        """The seasonal terms."""
        return waves_of(sorted(map(self.numeric.index, self.dates)), tuple(self.spec.seasons))

    def _numbers(self, frame: pd.DataFrame, plain: Plain) -> Floats:
        if plain.names == self.numeric:
            return plain.numbers
        numbers, read = np.empty((len(self.numeric), len(frame))), set(plain.names)
        numbers[[name in read for name in self.numeric]] = plain.numbers
        for place, name in enumerate(self.numeric):
            if name in read:
                continue
            column = columns.column_of(frame, name)
            if columns.is_date(column) != (name in self.dates) and column.notna().any():
                message = _WANTS_DATES if name in self.dates else _WANTS_NUMBERS
                raise InputError(tr(message, name=quoted(name)))
            numbers[place] = columns.as_numbers(column)
        return numbers

    def codes(self, frame: pd.DataFrame) -> Ints:
        """Each row's place among the labels; −1 for a label that training never had."""
        codes = np.empty((len(self.categorical), len(frame)), dtype=np.int32)
        for row, name, known in zip(codes, self.categorical, self.labels, strict=True):
            row[:] = places_among(columns.column_of(frame, name), known[:-1], gap=len(known) - 1)
        return codes

    def rows_from(self, frame: pd.DataFrame, plain: Plain, codes: Ints, targets: Floats) -> "Rows":
        """Every row of `frame`, given all that has been read of it."""
        numbers = self._numbers(frame, plain)
        numbers.flags.writeable = False  # subsets may be views of it
        complete = plain.complete and (
            numbers is plain.numbers or not np.isnan(numbers.min(initial=0))
        )
        return Rows(self, numbers, codes, targets, np.arange(len(frame)), complete)

    def inputs_of(self, frame: pd.DataFrame) -> "Rows":
        """Every row of `frame`, for prediction."""
        plain = plain_columns(frame, _without(self.numeric, self.dates))
        return self.rows_from(frame, plain, self.codes(frame), np.zeros(len(frame)))

    def rows_of(self, frame: pd.DataFrame) -> "Rows":
        """The rows of `frame` that can be scored."""
        return _usable(replace(self.inputs_of(frame), all_targets=self.targets(frame)))

    def targets(self, frame: pd.DataFrame) -> Floats:
        """Values or class numbers, with NaN for gaps."""
        column = columns.column_of(frame, self.spec.target)
        if self.classes is None:
            return columns.as_numbers(column)
        places = places_among(column, tuple(map(columns.label_text, self.classes)), gap=-2)
        if (places == -1).any():
            raise InputError(
                tr(
                    "The class {label} has no training row. "
                    "Use a random split, or remove that class from the file.",
                    label=quoted(column[places == -1].iloc[0]),
                )
            )
        return np.where(places < 0, np.nan, places)


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of one table. Subsets share its arrays, which are columns × rows."""

    schema: Schema
    all_numbers: Floats
    all_codes: Ints
    all_targets: Floats
    index: Ints
    complete: bool = False  # known to lack no number, in the whole table

    def __len__(self) -> int:
        return len(self.index)

    @property
    def numbers(self) -> Floats:
        index = self.index
        if len(index) and index[-1] - index[0] == len(index) - 1 and (index[1:] > index[:-1]).all():
            return self.all_numbers[:, index[0] : index[-1] + 1]
        return self.all_numbers.take(index, axis=1)

    @property
    def codes(self) -> Ints:
        return self.all_codes.take(self.index, axis=1)

    @property
    def target(self) -> Floats:
        return self.all_targets.take(self.index)

    def at(self, index: Ints) -> "Rows":
        """The rows at these positions of the whole table."""
        arrays = self.all_numbers, self.all_codes, self.all_targets
        return Rows(self.schema, *arrays, index, self.complete)

    def sample(self, most: int) -> "Rows":
        if len(self) <= most:
            return self
        chosen = np.random.default_rng(0).choice(len(self), most, replace=False)
        return self.at(self.index[np.sort(chosen)])

    def blocks(self, width: int) -> Iterator["Rows"]:
        """Pieces whose `width` terms fit in the processor's last cache."""
        size = max(1024, min(600_000 // width, 16_384))
        for start in tracked(range(0, len(self), size)):
            yield self.at(self.index[start : start + size])

    def gaps(self) -> Mask:
        """Which cells are empty: numeric inputs, then categorical ones."""
        gap_codes = np.array([len(labels) - 1 for labels in self.schema.labels], dtype=int)
        return np.vstack([np.isnan(self.numbers), self.codes == gap_codes[:, None]])


def training_rows(frame: pd.DataFrame, spec: Spec) -> Rows:
    """Fix the columns' roles, and return the rows that a model can learn from."""
    rows = schema_rows(frame, spec)
    _check_enough(rows)
    return rows


def target_rows(frame: pd.DataFrame, spec: Spec) -> Rows:
    """The rows that have a target, with no input at all."""
    classes, targets = classes_of(frame, spec)
    rows = Schema(spec, (), frozenset(), (), (), classes).inputs_of(frame)
    rows = replace(rows, all_targets=targets, index=np.flatnonzero(~np.isnan(targets)))
    _check_enough(rows)
    return rows


def schema_rows(frame: pd.DataFrame, spec: Spec) -> Rows:
    """As `training_rows`, however few are left."""
    for name in spec.categorical:
        columns.column_of(frame, name)
    inputs = _without(spec.inputs, {spec.group} - {None})
    texts = set(spec.categorical)
    plain = plain_columns(frame, _without(inputs, texts))
    unread = () if plain.names == inputs else _without(inputs, set(plain.names))
    others = {name: columns.column_of(frame, name) for name in unread}
    texts.update(name for name, column in others.items() if not columns.is_quantity(column))
    numeric = _without(inputs, texts)
    categorical = tuple(name for name in unread if name in texts)
    categorical += () if spec.group is None else (spec.group,)
    if labelled := [name for name in spec.group_inputs or () if name not in numeric]:
        raise InputError(
            tr("Only numbers have a curve per category. Leave out {names}.", names=listed(labelled))
        )
    dates = frozenset(name for name in others.keys() - texts if columns.is_date(others[name]))
    labelling = [labels_of(columns.column_of(frame, name)) for name in categorical]
    classes, targets = classes_of(frame, spec)
    if spec.seasons and not dates:
        raise InputError(tr("Seasons need a date among the inputs. Add one, or turn seasons off."))
    schema = Schema(spec, numeric, dates, categorical, tuple(own for own, _ in labelling), classes)
    codes = np.array([own for _, own in labelling], np.int32).reshape(len(labelling), len(frame))
    return _usable(schema.rows_from(frame, plain, codes, targets))


def _without(names: Sequence[str], others: Container[object]) -> tuple[str, ...]:
    return tuple(filterfalse(others.__contains__, names) if others else names)


def gap_notes(rows: Rows, kind: str = "training") -> list[Note]:
    """What was left out of the "training" or "test" `rows`, and what was filled in."""
    schema, texts = rows.schema, []
    if count := len(rows.all_targets) - len(rows):
        texts.append(_left_out_text(count, kind == "test", schema.spec.missing == "drop"))
    counts, split = rows.gaps().sum(axis=1), len(schema.numeric)
    for names, found in ((schema.numeric, counts[:split]), (schema.categorical, counts[split:])):
        if found.any():
            where = listed(name for name, count in zip(names, found, strict=True) if count)
            texts.append(
                _filled_text(int(found.sum()), where, kind == "test", names is schema.numeric)
            )
    return [Note(text) for text in texts]


def _left_out_text(count: int, is_test: bool, drops: bool) -> str:
    if is_test:
        left = trn("Left out {count:,} test row.", "Left out {count:,} test rows.", count)
    else:
        left = trn("Left out {count:,} training row.", "Left out {count:,} training rows.", count)
    if drops:
        return sentences(left, tr("A row needs a target and every input."))
    return sentences(left, tr("A row needs a target and at least one input."))


def _filled_text(count: int, names: str, is_test: bool, are_numbers: bool) -> str:
    if is_test:
        cells = trn(
            "{count:,} empty or infinite test cell in {names}.",
            "{count:,} empty or infinite test cells in {names}.",
            count,
            names=names,
        )
    else:
        cells = trn(
            "{count:,} empty or infinite training cell in {names}.",
            "{count:,} empty or infinite training cells in {names}.",
            count,
            names=names,
        )
    if are_numbers:
        return sentences(cells, tr("Such cells are filled with the training median."))
    return sentences(cells, tr("Such cells are treated as a category of their own."))


def _usable(rows: Rows) -> Rows:
    lacking, drops = np.isnan(rows.all_targets), rows.schema.spec.missing == "drop"
    if drops or not (rows.complete and rows.schema.numeric):
        lacking |= rows.gaps().any(axis=0) if drops else rows.gaps().all(axis=0)
    return rows.at(np.flatnonzero(~lacking))


def _check_enough(rows: Rows) -> None:
    schema = rows.schema
    if len(rows) < 2:
        raise InputError(
            tr(
                "A fit needs at least 2 training rows with both {target} and an input, and "
                "found {count}. Add rows, or choose columns with fewer gaps.",
                target=quoted(schema.spec.target),
                count=len(rows),
            )
        )
    if schema.classes is not None:
        counts = np.bincount(rows.target.astype(int), minlength=len(schema.classes))
        if (counts < 2).any():
            raise InputError(
                tr(
                    "Each class needs at least 2 training rows, and {labels} has a single row "
                    "or none. Add rows, merge it with another class, or remove it.",
                    labels=listed(schema.classes[counts < 2]),
                )
            )
