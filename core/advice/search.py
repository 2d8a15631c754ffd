"""One search for the best model, over all columns or over given inputs."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtrit

from ..arrays import Ints
from ..cache import cached
from ..lazy import lazy
from ..messages import InputError, sentences, tr
from ..models.features.rows import schema_rows, target_rows, training_rows
from ..models.spec import Spec
from ..progress import tracked
from ..studies.comparison import Lead, RowLosses, lead, train_loss
from ..studies.validation import Validation
from ..tables import columns
from ..tables.split import Split
from .candidates import families, input_lists
from .choice import choose
from .ranking import Ranking, rank_inputs
from .sample import Sample
from .screening import left_out_columns, left_out_sentences
from .trials import Trial, Trials, most_terms

ERRORS = 2.3  # the lead that beats the baseline: noise gives it to one model in a hundred


class NoInputsError(InputError):
    """Every column is left out."""


@dataclass(frozen=True, eq=False)
class Search:
    """What cross-validation on the training rows found. Losses are `sweep`'s, to five digits."""

    sample: Sample
    best: Trial  # the least loss, allowing for luck
    pick: Trial  # the simplest that ties with it
    tried: tuple[Spec, ...]  # every candidate, at its best λ
    baseline: RowLosses
    telling: tuple[str, ...]  # the inputs that matter beyond doubt, the strongest first
    left_out: dict[str, str]  # column: a key of screening.REASONS
    cut_short: bool  # some large candidates were skipped, to keep the search quick

    @property
    def spec(self) -> Spec:
        return self.pick.spec

    @property
    def cv_loss(self) -> float:
        return self.pick.losses.mean

    @property
    def baseline_loss(self) -> float:
        return self.baseline.mean

    @property
    def rows(self) -> int:
        """How many rows were searched."""
        return self.sample.size

    @lazy
    def beats_baseline(self) -> bool:
        return self.beats(self.pick.losses, self.baseline)

    @property
    def notes(self) -> list[str]:
        return left_out_sentences(self.left_out) + self.limits

    @property
    def limits(self) -> list[str]:
        """Sentences on what the search skipped."""
        sampled = tr(
            "The search used a sample of {rows:,} of the {total:,} training rows.",
            rows=self.rows,
            total=self.sample.total,
        )
        shortened = tr("To stay quick, the search skipped some of the largest models.")
        return [sampled] * self.sample.is_partial + [shortened] * self.cut_short

    def lead(self, first: RowLosses, second: RowLosses) -> Lead:
        return lead(first, second, self.sample.groups)

    def beats(self, losses: RowLosses, baseline: RowLosses, errors: float = ERRORS) -> bool:
        """True by some standard errors or, where rows are too few for that, by a huge factor."""
        ahead = self.lead(losses, baseline)
        freedom = max(ahead.count - 1, 1)
        factor = max(2, np.exp(6.5 * errors / freedom))
        least = max(4 * errors / (freedom + 8), 1e-3)  # the best of many tries gains less on noise
        return self.varies and ahead.exceeds(stdtrit(freedom, ndtr(errors)), least, factor - 1)

    @lazy
    def varies(self) -> bool:
        """False for a constant target, where all that a model could gain is rounding."""
        return self.sample.frame[self.spec.target].nunique() > 1

    @cached
    def train_loss(self, spec: Spec) -> float:
        return train_loss(self._validation(spec), spec)

    def sweep(self) -> pd.DataFrame:
        """The losses of the recommended columns, at the λ tried."""
        top = max(self.spec.degree, self.best.spec.degree)
        validation = self._validation(replace(self.spec, degree=top))
        return validation.grid(range(1, top + 1), self.pick.lams)

    def _validation(self, spec: Spec) -> Validation:
        return self.sample.validation(schema_rows(self.sample.frame, spec), spec.degree)


def recommend(
    train: pd.DataFrame,
    target: str,
    task: str = "regression",
    *,
    in_time: bool | str | None = None,
    together: str | None = None,
    folds: int = 5,
    seed: int = 0,
    put_back: Collection[str] = (),
) -> Search:
    """Choose the inputs, terms and λ that predict `target` best, from these rows alone.

    `in_time` asks for folds in time: by a column, by the rows' order (True), or not at all (False).
    Left open, the first date decides.
    """
    if in_time is None:
        in_time = first_date(train, [n for n in train.columns.tolist() if n != target]) or False
    split = _split(in_time, seed=seed, folds=folds, together=together)
    return search_columns(train, target, task, split, put_back)


def search_columns(
    train: pd.DataFrame, target: str, task: str, split: Split, put_back: Collection[str] = ()
) -> Search:
    """Search every usable column, on the folds of `split`."""
    for name in (target, *put_back):
        columns.column_of(train, name)
    template = Spec(target, [name for name in train.columns.tolist() if name != target], task)
    sample = Sample(train, template, split)
    rows = target_rows(sample.frame, template)
    frame = sample.independent(rows.index)
    left_out = left_out_columns(frame, target, template.classifies, split, put_back)
    names = [name for name in template.inputs if name not in left_out]
    if not names:
        remedy = tr("No column is left to learn from. Add one, or put one back.")
        raise NoInputsError(sentences(*left_out_sentences(left_out), remedy))
    ranking = rank_inputs(frame, target, names, template.classifies)
    lists = input_lists(frame, ranking, most_terms(len(frame), rows.schema))
    return _search(
        sample, families(frame, template, lists, ranking.chosen), rows.index, ranking, left_out
    )


def search_inputs(train: pd.DataFrame, spec: Spec, folds: Any = 5) -> Search:
    """Search the terms and λ for the inputs of `spec`, keeping its scaling and penalty.

    `folds` is a Split, or what `sweep` takes.
    """
    if isinstance(folds, Integral):
        date = first_date(train, [name for name in spec.inputs if name not in spec.categorical])
        folds = _split(date or False, folds=int(folds))
    if isinstance(folds, Split):
        sample = Sample(train, spec, folds)
    else:  # a generator of pairs would be spent by the first model
        sample = Sample(train, spec, Split(), list(folds) if np.iterable(folds) else [])
    index = training_rows(sample.frame, spec).index
    # The same candidates whichever of them is judged, so that advice once followed is final.
    template = replace(spec, degree=1, cross_terms=True, lam=0.0, clip=False)
    specs = families(sample.independent(index), template, [list(spec.inputs)], [])
    return _search(sample, specs, index, Ranking([], [], 0.0), {})


def first_date(train: pd.DataFrame, names: list[str]) -> str | None:
    """The first of these columns that can put the rows in time order."""
    dates = filter(columns.labelled_and_dated(train)[1].__contains__, names)
    return next(
        (n for n in dates if train[n].count() > 0.9 * len(train) and train[n].nunique() > 2), None
    )


def _split(in_time: bool | str, **fields: Any) -> Split:
    column = in_time if isinstance(in_time, str) else None
    return Split("last" if in_time else "none", column=column, copies_together=True, **fields)


def _search(
    sample: Sample, specs: list[Spec], index: Ints, ranking: Ranking, left_out: dict[str, str]
) -> Search:
    """Every family is tried on the rows at `index`, so that all share their folds."""
    trials = Trials(sample)
    for spec in tracked(specs):
        trials.add_family(schema_rows(sample.frame, spec).at(index))
    best, pick = choose(trials.found, trials.baseline, sample.groups, ranking.freedom)
    tried, telling = tuple(trial.spec for trial in trials.found), tuple(ranking.chosen)
    found = Search(sample, best, pick, tried, trials.baseline, telling, left_out, trials.cut_short)
    falls_short = found.beats(best.losses, found.baseline) and not found.beats_baseline
    return replace(found, pick=best) if falls_short else found
