"""Find the inputs that tell about the target beyond doubt, by forward selection.

Choosing inputs on all rows flatters their cross-validation, unless chance could not have chosen
them. So each must pass an F-test whose level is shared among all the columns tried.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtrc, ndtri

from ..arrays import Floats, Ints
from ..models.features.seasons import possible_seasons, waves_of
from ..progress import pulse, tracked
from ..tables import columns
from ..tables.plain import plain_columns

_LEVEL = 0.03
_MOST_CHOSEN = 30
_MOST_CELLS = 1_500_000
_MOST_LEVELS = 60  # of a category; rarer ones are pooled


@dataclass(frozen=True)
class Ranking:
    chosen: list[str]  # each adds to those before it
    others: list[str]  # first those that tell something alone, then the rest in the table's order
    freedom: float  # choosing flatters a fit as much as this many more weights would


def rank_inputs(frame: pd.DataFrame, target: str, names: list[str], classifies: bool) -> Ranking:
    """`frame` holds independent rows, each with a target."""
    frame = frame.iloc[:: 1 + len(frame) * 3 * len(names) // _MOST_CELLS]
    y = frame[target]
    wanted = (_levels(y) if classifies else _tamed(columns.as_numbers(y)[None])).T
    rest, batches = wanted - wanted.mean(axis=0), _batches(frame, names)
    directions = np.empty((0, len(frame)))  # orthonormal, of the inputs chosen so far
    free, level, floor = len(frame) - 1, _LEVEL / len(names) / 2, 1e-12 * (rest**2).sum()
    chosen: list[int] = []
    alone, freedom, bar = np.ones(len(names)), 0.0, -ndtri(level / 2)
    while len(chosen) < min(_MOST_CHOSEN, len(names)) and free > 1 and (rest**2).sum() > floor:
        pulse()
        chances, shares = np.empty((2, len(names)))
        for batch in batches:
            chances[batch.owners], shares[batch.owners] = batch.test(rest, free)
        alone = alone if chosen else chances
        best = int(np.lexsort((-shares, chances))[0])
        if not chances[best] < level:
            break
        chosen.append(best)
        # An input that only just passes might as well have failed (Tibshirani's search freedom).
        freedom += 1.6 * bar * np.exp(-((ndtri(chances[best] / 2) + bar) ** 2) / 2)
        terms = np.concatenate([b.terms[b.owners == best].reshape(-1, len(frame)) for b in batches])
        _, sizes, new = np.linalg.svd(terms - terms @ directions.T @ directions, False)
        new = new[sizes > 1e-6]
        for batch in batches:
            batch.set_aside(new)
        directions, rest, free = (
            np.vstack([directions, new]),
            rest - new.T @ (new @ rest),
            free - len(new),
        )
    others = np.argsort(np.where(alone < level, alone, 1), kind="stable")
    return Ranking(
        [names[k] for k in chosen], [names[k] for k in others.tolist() if k not in chosen], freedom
    )


class _Batch:
    """The terms of several inputs, centered and of unit length: inputs × terms × rows."""

    def __init__(self, owners: Ints, terms: Floats) -> None:
        terms -= terms.mean(axis=2, keepdims=True)
        terms /= np.maximum(np.sqrt(np.vecdot(terms, terms)), 1e-300)[..., None]
        self.owners, self.terms, self._grams = (
            owners,
            terms,
            np.vecdot(terms[:, None], terms[:, :, None]),
        )

    def set_aside(self, directions: Floats) -> None:
        """From now on, count only what the terms add to these orthonormal rows."""
        along = self._products(directions.T)
        self._grams -= along @ along.mT

    def test(self, rest: Floats, free: int) -> tuple[Floats, Floats]:
        """For each input, the p-value of its first term or of all, and the share explained."""
        grams, pulls, outputs = self._grams, self._products(rest), rest.shape[1]
        gains, counts = np.empty((2, *grams.shape[1::-1]))
        for place in range(len(gains)):  # Gaussian elimination, which skips dependent terms
            counts[place] = is_real = grams[:, 0, 0] > 1e-10
            size = np.where(is_real, grams[:, 0, 0], np.inf)
            gains[place] = np.vecdot(pulls[:, 0], pulls[:, 0]) / size
            ratios = grams[:, 1:, :1] / size[:, None, None]
            grams, pulls = (
                grams[:, 1:, 1:] - ratios * grams[:, :1, 1:],
                pulls[:, 1:] - ratios * pulls[:, :1],
            )
        shares, ranks = (
            gains.cumsum(axis=0)[[0, -1]] / (rest**2).sum(),
            counts.cumsum(axis=0)[[0, -1]],
        )
        with np.errstate(divide="ignore", invalid="ignore"):
            ratios = shares / np.maximum(1 - shares, 1e-15) * (free - ranks) / ranks
        degrees, chances = (ranks * outputs, (free - ranks) * outputs), np.ones_like(ratios)
        own = ratios > 1  # others cannot pass
        chances[own] = fdtrc(degrees[0][own], degrees[1][own], ratios[own])
        return np.nan_to_num(chances, nan=1).min(axis=0), shares[1]

    def _products(self, columns: Floats) -> Floats:
        flat = self.terms.reshape(-1, len(columns)) @ columns
        return flat.reshape(*self.terms.shape[:2], columns.shape[1])


def _batches(frame: pd.DataFrame, names: list[str]) -> list[_Batch]:
    """Inputs with about as many terms go together, padded with zeros."""
    plain, places = plain_columns(frame, names), dict(zip(names, range(len(names)), strict=True))
    owners = np.array([places.pop(name) for name in plain.names], dtype=int)
    batches = [_Batch(owners, _powers(plain.numbers))] if len(owners) else []
    by_size: dict[int, dict[int, Floats]] = {}
    for name, place in tracked(list(places.items())):
        terms = _terms(frame[name])
        by_size.setdefault(max(len(terms), 3).bit_length(), {})[place] = terms
    for alike in by_size.values():
        padded = np.zeros((len(alike), max(map(len, alike.values())), len(frame)))
        for own, terms in zip(padded, alike.values(), strict=True):
            own[: len(terms)] = terms
        batches.append(_Batch(np.array(list(alike)), padded))
    return batches


def _terms(column: pd.Series) -> Floats:
    """terms × rows: a cubic and any seasons, or an indicator per level."""
    if not columns.is_quantity(column):
        return _levels(column)
    values = columns.as_numbers(column)[None]
    waves = waves_of([0], possible_seasons(values[0])) if columns.is_date(column) else ()
    return np.vstack([_powers(values)[0], *(wave.values(np.nan_to_num(values)) for wave in waves)])


def _powers(numbers: Floats) -> Floats:
    """inputs × powers × rows: a cubic, or a line where rows are few."""
    powers = np.empty((len(numbers), 3 if numbers.shape[1] >= 20 else 1, numbers.shape[1]))
    powers[:, 0] = line = _tamed(numbers)
    for power in range(1, powers.shape[1]):
        np.multiply(powers[:, power - 1], line, out=powers[:, power])
    return powers


def _levels(column: pd.Series) -> Floats:
    """An indicator for each level but the commonest, the second commonest first."""
    codes = pd.factorize(column, use_na_sentinel=False)[0]
    common = np.argsort(-np.bincount(codes), kind="stable")[:_MOST_LEVELS]
    return (codes == common[min(1, len(common) - 1) :, None]).astype(float)


def _tamed(numbers: Floats) -> Floats:
    """Each input with gaps filled, its farthest few values drawn in, and scaled to within ±1."""
    ordered, gaps = np.sort(numbers), np.isnan(numbers)
    count = numbers.shape[1] - gaps.sum(axis=1)
    trim = np.maximum(count // 100, np.minimum(count // 20, 2))
    places = np.column_stack([0 * count, trim, count // 2, count - 1 - trim, count - 1])
    least, low, middle, high, most = np.nan_to_num(np.take_along_axis(ordered, places, 1)).T[
        ..., None
    ]
    low, high = np.where(low < high, [low, high], [least, most])
    values, reach = numbers.clip(low, high) - middle, np.maximum(high - middle, middle - low)
    values[gaps] = 0
    return np.divide(values, np.where(reach > 0, reach, 1), out=values)
