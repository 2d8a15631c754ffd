"""The families of models to try. A family is a spec whose degree, λ and clipping are still open."""

from dataclasses import replace

import pandas as pd

from ..models.features.seasons import possible_seasons
from ..models.spec import Spec
from ..tables import columns
from .ranking import Ranking

_MOST_CURVES = 8  # levels of a category that gets a curve each
_MOST_GROUPS = 2
_SHORT_LISTS = (8, 4)  # few inputs can afford higher degrees


def input_lists(frame: pd.DataFrame, ranking: Ranking, most_weights: int) -> list[list[str]]:
    """As many columns as fit, those that surely matter, and the best few of those."""
    fitting: list[str] = []
    chosen, spent, labelled = ranking.chosen, 0, columns.labelled_and_dated(frame)[0]
    for name in [*chosen, *ranking.others]:
        weights = frame[name].nunique(dropna=False) - 1 if name in labelled else 1
        if spent + weights <= most_weights or not fitting:
            fitting.append(name)
            spent += weights
    chosen = [name for name in chosen if name in fitting]
    lists = [chosen, fitting, *(chosen[:count] for count in _SHORT_LISTS)]
    order = frame.columns.tolist()
    in_table_order = (tuple(filter(set(names).__contains__, order)) for names in lists if names)
    return [list(names) for names in dict.fromkeys(in_table_order)]


def families(
    frame: pd.DataFrame, template: Spec, lists: list[list[str]], telling: list[str]
) -> list[Spec]:
    """Variations of `template` on each list of inputs, the most promising first."""
    plain, varied, grouped = [], [], []
    texts, dated = columns.labelled_and_dated(frame)
    apart = {*texts, *template.categorical, template.group}
    for names in lists:
        numeric = [name for name in names if name not in apart]
        seasons = _seasons(frame, [name for name in numeric if name in dated])
        spec = replace(template, inputs=names, seasons=seasons)
        plain.append(spec)
        if spec.seasons:
            varied.append(replace(spec, seasons=()))
        if len(spec.seasons) > 1:
            varied += [replace(spec, seasons=[season]) for season in spec.seasons]
        if len(numeric) > 1:
            varied.append(replace(spec, cross_terms=not spec.cross_terms))
        if numeric:
            labelled = [name for name in telling if name in names and name in apart]
            few = [name for name in labelled if _can_group(frame, name, template)]
            grouped += [replace(spec, group=name) for name in few[:_MOST_GROUPS]]
    return [*plain[:2], *varied[:2], *grouped[:2], *plain[2:], *grouped[2:], *varied[2:]]


def _can_group(frame: pd.DataFrame, name: str, spec: Spec) -> bool:
    """A level's intercept is not penalized, so it would rule out any class that the level lacks."""
    if frame[name].nunique() > _MOST_CURVES:
        return False
    counts = frame.value_counts([name, spec.target] if spec.classifies else [name], dropna=False)
    cells = frame[name].nunique(dropna=False) * frame[spec.target].nunique() ** spec.classifies
    return bool((counts >= 3).sum() == cells)


def _seasons(frame: pd.DataFrame, names: list[str]) -> tuple[str, ...]:
    dates = [columns.as_numbers(frame[name]) for name in names]
    return tuple(dict.fromkeys(season for days in dates for season in possible_seasons(days)))
