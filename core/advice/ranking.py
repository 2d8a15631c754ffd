"""Find the inputs that tell about the target beyond doubt, by forward selection.

Choosing inputs on all rows flatters their cross-validation, unless chance could not have chosen
them. So each must pass an F-test whose level is shared among all the columns tried.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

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
    rest = wanted - wanted.mean(axis=0)
    batches = [_Batch(owners, terms, rest) for owners, terms in _batched(frame, names)]
    directions = np.empty((0, len(frame)))  # orthonormal, of the inputs chosen so far
    free, level, floor = len(frame) - 1, _LEVEL / len(names) / 2, 1e-12 * (rest**2).sum()
    chosen: list[int] = []
    alone, freedom, bar = np.ones(len(names)), 0.0, -ndtri(level / 2)
    while len(chosen) < min(_MOST_CHOSEN, len(names)) and free > 1 and (rest**2).sum() > floor:
        pulse()
        chances, shares = np.empty((2, len(names)))
        for batch in batches:
            chances[batch.owners], shares[batch.owners] = batch.test((rest**2).sum(), free)
        alone = alone if chosen else chances
        best = int(np.lexsort((-shares, chances))[0])
        if not chances[best] < level:
            break
        chosen.append(best)
        # An input that only just passes might as well have failed (Tibshirani's search freedom).
        freedom += 1.6 * bar * np.exp(-((ndtri(chances[best] / 2) + bar) ** 2) / 2)
        terms = np.vstack([b.terms[:, b.owners == best].reshape(-1, len(frame)) for b in batches])
        _, sizes, new = np.linalg.svd(terms - terms @ directions.T @ directions, False)
        new = new[sizes > 1e-6]
        for batch in batches:
            batch.set_aside(new, new @ rest)
        directions = np.vstack([directions, new])
        rest, free = rest - new.T @ (new @ rest), free - len(new)
    others = np.argsort(np.where(alone < level, alone, 1), kind="stable")
    return Ranking(
        [names[k] for k in chosen], [names[k] for k in others.tolist() if k not in chosen], freedom
    )


class _Batch:
    """The terms of several inputs, centered and of unit length: terms × inputs × rows."""

    def __init__(self, owners: Ints, terms: Floats, target: Floats) -> None:
        terms -= terms.mean(axis=2, keepdims=True)
        terms *= 1 / np.maximum(np.sqrt(np.vecdot(terms, terms)), 1e-300)[..., None]
        self.owners, self.terms = owners, terms
        self._grams, self._pulls = np.vecdot(terms[:, None], terms), self._products(target.T)

    def set_aside(self, directions: Floats, amounts: Floats) -> None:
        """Count only what the terms add to these orthonormal rows, of which the target has some."""
        along = self._products(directions)
        self._grams -= np.einsum("adi,bdi->abi", along, along)
        self._pulls -= amounts.T @ along

    def test(self, total: float, free: int) -> tuple[Floats, Floats]:
        """For each input, the p-value of its first term or of all, and the share explained."""
        grams, pulls, outputs = self._grams, self._pulls, self._pulls.shape[1]
        gains, counts = np.empty((2, *self.terms.shape[:2]))
        for place in range(len(gains)):  # Gaussian elimination, which skips dependent terms
            counts[place] = grams[0, 0] > 1e-10
            size = np.where(counts[place], grams[0, 0], np.inf)
            gains[place], ratios = (pulls[0] ** 2).sum(axis=0) / size, grams[1:, :1] / size
            grams, pulls = grams[1:, 1:] - ratios * grams[0, 1:], pulls[1:] - ratios * pulls[0]
        shares = np.array([gains[0], gains.sum(axis=0)]) / total
        ranks, chances = np.array([counts[0], counts.sum(axis=0)]), np.ones_like(shares)
        with np.errstate(divide="ignore", invalid="ignore"):
            ratios = shares / np.maximum(1 - shares, 1e-15) * (free - ranks) / ranks
        own = (ratios - 1) * np.sqrt(
            ranks * outputs / 2
        ) > 2  # others have p > 0.02, and cannot pass
        chances[own] = fdtrc(ranks[own] * outputs, (free - ranks[own]) * outputs, ratios[own])
        return chances.min(axis=0), shares[1]

    def _products(self, rows: Floats) -> Floats:
        """terms × `rows` × inputs."""
        return rows @ self.terms.mT


def _batched(frame: pd.DataFrame, names: list[str]) -> Iterator[tuple[Ints, Floats]]:
    """Places among `names`, and their terms. Those with about as many go together, padded."""
    plain, places = plain_columns(frame, names), dict(zip(names, range(len(names)), strict=True))
    if plain.names:
        yield np.array([places.pop(name) for name in plain.names]), _powers(plain.numbers)
    by_size: dict[int, dict[int, Floats]] = {}
    for name, place in tracked(list(places.items())):
        terms = _terms(frame[name])
        by_size.setdefault(max(len(terms), 3).bit_length(), {})[place] = terms
    for alike in by_size.values():
        padded = np.zeros((max(map(len, alike.values())), len(alike), len(frame)))
        for place, terms in enumerate(alike.values()):
            padded[: len(terms), place] = terms
        yield np.array(list(alike)), padded


def _terms(column: pd.Series) -> Floats:
    """terms × rows: a cubic and any seasons, or an indicator per level."""
    if not columns.is_quantity(column):
        return _levels(column)
    values = columns.as_numbers(column)[None]
    waves = waves_of([0], possible_seasons(values[0])) if columns.is_date(column) else ()
    return np.vstack(
        [_powers(values)[:, 0], *(wave.values(np.nan_to_num(values)) for wave in waves)]
    )


def _powers(numbers: Floats) -> Floats:
    """powers × inputs × rows: a cubic, or a line where rows are few."""
    powers = np.empty((3 if numbers.shape[1] >= 20 else 1, *numbers.shape))
    powers[0] = _tamed(numbers)
    for lower, higher in pairwise(powers):
        np.multiply(lower, powers[0], out=higher)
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
