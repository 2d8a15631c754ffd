"""A table, and what is known of its columns."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from ..advice.screening import left_out_columns
from ..arrays import Floats, Ints
from ..cache import cached
from ..lazy import lazy
from ..samples import SAMPLES, drawn, sample_frame
from ..tables import columns
from ..tables.profiles import ColumnProfile, profiles_of
from ..tables.reading import Table, read_table
from ..tables.split import Split
from .settings import DraftSpec, ReadOptions, Settings, Source

_MOST_CODES = 10


@dataclass(frozen=True, eq=False)
class File:
    name: str
    content: bytes


@dataclass(frozen=True)
class TrueFunction:
    """What generated a sample: the target's mean for any row, and the noise around it."""

    target: str
    inputs: tuple[str, ...]
    mean: Callable[[pd.DataFrame], Floats]
    noise: float


@dataclass(frozen=True, eq=False)
class Dataset:
    frame: pd.DataFrame
    table: Table | None = None  # as read from a file
    truth: TrueFunction | None = None
    span: tuple[float, float] | None = None  # of every number, where charts are not to follow them

    @lazy
    def profiles(self) -> dict[str, ColumnProfile]:
        return profiles_of(self.frame)

    @cached
    def levels(self, name: str) -> list[str]:
        return [columns.label_text(value) for value in columns.as_labels(self.frame[name])[1]]

    @cached
    def positions(self, split: Split, target: str, task: str) -> tuple[Ints, Ints]:
        """Of the training rows and the test rows."""
        return split.rows(self.frame, target, task == "classification")

    def train_frame(self, split: Split, target: str, task: str) -> pd.DataFrame:
        return self.frame.iloc[self.positions(split, target, task)[0]]

    @cached
    def unusable(self, split: Split, target: str, task: str) -> dict[str, str]:
        """IDs, columns that give the target away, and the like, each with its reason."""
        train = self.train_frame(split, target, task)
        return left_out_columns(train, target, task == "classification", split)

    def row_numbers(self, positions: Ints) -> Ints:
        """As a spreadsheet shows the file, or else counted from 1."""
        return self.table.row_numbers[positions] if self.table else positions + 1

    def could_classify(self, target: str) -> bool:
        """True for numbers that may be codes of classes, such as 0, 1 and 2."""
        profile = self.profiles[target]
        is_few = 2 < profile.distinct <= min(_MOST_CODES, len(self.frame) / 5)
        return (
            profile.kind == "number"
            and is_few
            and all(n.lstrip("-").isdigit() for n in self.levels(target))
        )

    def usual_task(self, target: str) -> str:
        return "classification" if self.profiles[target].suggests_classes else "regression"

    def task(self, spec: DraftSpec) -> str:
        return spec.task or self.usual_task(spec.target)

    def numeric_inputs(self, spec: DraftSpec) -> list[str]:
        apart = (*spec.categorical, spec.group)
        return [n for n in spec.inputs if self.profiles[n].kind != "text" and n not in apart]

    def split_columns(self, settings: Settings) -> list[str]:
        """The columns that can order the rows, or tell the test rows."""
        if settings.split.kind == "column":
            return self.group_columns(settings.spec.target)
        target = settings.spec.target
        return [n for n, profile in self.profiles.items() if profile.kind != "text" and n != target]

    def group_columns(self, target: str) -> list[str]:
        return [n for n, profile in self.profiles.items() if profile.has_levels and n != target]


@cached
def sample_dataset(source: Source) -> Dataset:
    if source.data in drawn.COLUMNS:
        return Dataset(drawn.frame_of(source.data, source.points), span=drawn.SPAN)
    frame = sample_frame(source.data, source.rows, source.noise, source.data_seed)
    recipe = SAMPLES[source.data].recipe
    if recipe is None or recipe.truth is None:
        return Dataset(frame)
    mean, noise = recipe.truth, recipe.noise if source.noise is None else source.noise
    *inputs, target = frame.columns
    truth = TrueFunction(target, tuple(inputs), lambda rows: mean(rows, noise), noise)
    return Dataset(frame, truth=truth)


@cached
def file_dataset(file: File, options: ReadOptions, language: str | None = None) -> Dataset:
    table = read_table(file.content, **vars(options), language=language)
    return Dataset(table.frame, table)
