"""The verdict on a model: how it compares with the baseline, and with the best of a search."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from ..lazy import lazy
from ..messages import sentences
from ..models.features.rows import training_rows
from ..models.spec import Spec
from ..studies.comparison import RowLosses, baseline_row_losses, model_losses, train_loss
from ..studies.validation import Validation
from . import wording
from .choice import ROUNDING
from .screening import left_out_columns
from .search import ERRORS, Search, search_inputs
from .trials import Trial

FEW_ROWS = 15
_OVERFITTING = ("too_flexible", "far_rows", "gives_away", "id")


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """A verdict with its reasons. Losses are as in `sweep`."""

    verdict: str  # "underfit", "good", "overfit" or "no_signal"
    cause: str  # a key of wording.CAUSES
    suggestion: Spec  # the model itself, if there is nothing to change
    evidence: str
    caveats: tuple[str, ...]
    train_loss: float
    cv_loss: float
    baseline_loss: float
    suggested_loss: float
    beats_baseline: bool  # this model does, or else the search's best
    search: Search = field(repr=False)

    @lazy
    def candidates(self) -> pd.DataFrame:
        """The sweep around the search's choice."""
        return self.search.sweep()


def diagnose(train: pd.DataFrame, spec: Spec, folds: Any = 5) -> Diagnosis:
    """Judge `spec` from the training rows alone, against other models of the same inputs."""
    diagnosis = judge(search_inputs(train, spec, folds), spec)
    doubtful = left_out_columns(diagnosis.search.sample.frame, spec.target, spec.classifies)
    if names := [name for name in spec.inputs if doubtful.get(name) == "gives_away"]:
        return replace(diagnosis, caveats=(wording.cause("gives_away", names), *diagnosis.caveats))
    return diagnosis


def judge(search: Search, spec: Spec, validation: Validation | None = None) -> Diagnosis:
    """Compare `spec` with what `search` found, row by row.

    A `validation` of `spec` on the same training rows and split saves making one.
    """
    if validation is None or search.sample.is_partial:
        validation = search.sample.validation(training_rows(search.sample.frame, spec), spec.degree)
    now = model_losses(validation, spec.degree, spec.lam)
    baseline, train = baseline_row_losses(validation.reduced), train_loss(validation, spec)
    # The user may have picked this model from many, so alone it needs a wider lead.
    leads = search.beats(now, baseline, ERRORS if search.beats_baseline else ERRORS + 1)
    cause, names = _unfair_inputs(search, spec, now)
    better = search.pick if cause else _better(search, spec, now, leads)
    if not search.varies:
        verdict, cause, names, better = "no_signal", "constant", [spec.target], None
    elif cause:
        verdict = "overfit"
    elif not (leads or search.beats_baseline):
        verdict = cause = "no_signal"
    elif better is None:
        verdict = cause = "good"
        if _is_simpler(search, spec, now):
            better, cause = search.pick, "simpler_ties"
    else:
        cause, names = _cause(search, validation, spec, better, train, now.mean, baseline.mean)
        verdict = "overfit" if cause in _OVERFITTING else "underfit"
    suggestion, suggested = (
        (_adapted(better.spec, spec), better.losses.mean) if better else (spec, now.mean)
    )
    count = search.lead(now, baseline).count if not search.sample.split.ordered else search.rows
    is_unsure = verdict == "no_signal" and min(now.mean, suggested) < 0.8 * baseline.mean
    seen = train if verdict == "overfit" and train < now.mean else None
    evidence = sentences(
        wording.cause(cause, names),
        search.varies and wording.standing(spec, seen, now.mean, baseline.mean),
        better and wording.offer(spec, suggestion, now.mean, suggested, names),
        search.varies and is_unsure and count >= FEW_ROWS and wording.could_be_luck(count),
    )
    return Diagnosis(
        verdict,
        cause,
        suggestion,
        evidence,
        (*[wording.few_rows(count)] * (count < FEW_ROWS), *search.limits),
        train,
        now.mean,
        baseline.mean,
        suggested,
        leads or search.beats_baseline,
        search,
    )


def _unfair_inputs(search: Search, spec: Spec, now: RowLosses) -> tuple[str, list[str]]:
    """Inputs that give the target away, or IDs that the model profits from."""
    for reason in ("gives_away", "id"):
        names = [n for n in (*spec.inputs, spec.group) if n and search.left_out.get(n) == reason]
        if names and (reason == "gives_away" or _clearly(search, now, search.best.losses)):
            return reason, names
    return "", []


def _better(search: Search, spec: Spec, now: RowLosses, leads: bool) -> Trial | None:
    """The model to change to. None for the search's own, so that advice never goes in circles."""
    trials = search.pick, search.best
    if any(_adapted(trial.spec, spec) == spec for trial in trials):
        return None
    falls_short = search.beats_baseline and not leads
    if not falls_short and not any(_clearly(search, trial.losses, now) for trial in trials):
        return None
    return next((t for t in trials if search.lead(t.losses, now).gain > 0), search.pick)


def _is_simpler(search: Search, spec: Spec, now: RowLosses) -> bool:
    pick = search.pick
    is_lower = pick.spec.degree < spec.degree and _adapted(search.best.spec, spec) != spec
    return (
        is_lower
        and len(pick.spec.inputs) <= len(spec.inputs)
        and not _clearly(search, now, pick.losses)
    )


def _adapted(found: Spec, spec: Spec) -> Spec:
    """`found`, with the choices of `spec` wherever they make no difference."""
    if set(found.inputs) == set(spec.inputs):
        found = replace(found, inputs=spec.inputs)
    has_products = found.degree > 1 and len(found.inputs) > 1
    return found if has_products else replace(found, cross_terms=spec.cross_terms)


def _clearly(search: Search, first: RowLosses, second: RowLosses) -> bool:
    """True if `first` is better by more than luck, rounding, or a gain too small to matter."""
    ahead = search.lead(first, second)
    most = max(0.25, 12 / max(ahead.count, 12))
    return ahead.gain > ROUNDING * search.baseline_loss and ahead.exceeds(2, 0.02, most)


def _cause(
    search: Search,
    validation: Validation,
    spec: Spec,
    better: Trial,
    train: float,
    held_out: float,
    baseline: float,
) -> tuple[str, list[str]]:
    """The excess loss is a worse fit to the training rows, plus a wider gap: explain the larger."""
    wanted, its_train = better.spec, search.train_loss(better.spec)
    worse_fit = train - its_train
    wider_gap = held_out - better.losses.mean - worse_fit
    lacking = [name for name in wanted.inputs if name not in (*spec.inputs, spec.group)]
    is_richer = wanted.degree > spec.degree or lacking
    if wider_gap > worse_fit and not (is_richer and worse_fit > its_train):
        if wanted.clip > spec.clip:
            held = validation.held_out_losses([spec.degree], [spec.lam], [True]).mean()
            if held - better.losses.mean < min(wider_gap / 2, better.losses.mean / 4):
                return "far_rows", []
        return "too_flexible", []
    if spec.lam:
        free = train_loss(validation, replace(spec, lam=0.0))
        if train - free > min(worse_fit, max(baseline - free, 0.02 * baseline)) / 2:
            return "strong_penalty", []
    if telling := [name for name in search.telling if name in lacking]:
        return "lacks_inputs", telling
    if set(wanted.seasons) - set(spec.seasons):
        return "lacks_seasons", []
    return (
        ("lacks_inputs", lacking)
        if lacking and wanted.degree <= spec.degree
        else ("too_simple", [])
    )
