"""Cross-validate a family of models, degree by degree, for as long as that pays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..models.features.rows import Rows, Schema
from ..models.features.size import Size
from ..models.spec import Spec
from ..studies.comparison import RowLosses, baseline_row_losses, lead
from ..studies.folds import LEAVE_ONE_OUT
from ..studies.search import lam_ladder
from ..studies.validation import Validation
from .sample import Sample
from .tails import Tails

_MOST_WEIGHTS = {False: 700, True: 250}  # by whether the solver is iterative
_CHEAP_WEIGHTS = {False: 60, True: 30}  # up to here, a degree without a gain ends nothing
_MOST_PLAIN_WEIGHTS, _MOST_CLASS_TERMS, _MOST_TERMS_ON_FEW_ROWS = 1000, 400, 100
_FIRST_DEGREES = 8
_BUDGET = 3.0  # in the units of `cost`
_TOLERANCE = 1e-7  # gives losses to about five digits, far more than a comparison can use
_CLASS_LAMS = (0.001, 0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 1000.0)


@dataclass(frozen=True, eq=False)
class Trial:
    """One model, at the best λ for its degree."""

    spec: Spec
    weights: int
    losses: RowLosses
    lams: tuple[float, ...]  # all that were tried


def cost(rows: int, weights: int, iterative: bool) -> float:
    """Roughly the seconds to try one degree. Counted, not timed, so that advice is repeatable."""
    if iterative:
        return 0.03 + rows * weights * (1.5e-6 + 1e-8 * weights)
    return 0.003 + rows * (2e-6 + weights * (5e-8 + 2e-10 * weights)) + 2e-9 * weights**3


def most_terms(rows: int, schema: Schema) -> int:
    """How many terms a model of degree 1 may have, for the search to stay within seconds."""
    most = _MOST_PLAIN_WEIGHTS // schema.outputs
    most = min(most, _MOST_CLASS_TERMS) if schema.spec.iterative else most
    return min(most, _MOST_TERMS_ON_FEW_ROWS) if rows <= LEAVE_ONE_OUT else most


class Trials:
    """The models tried so far on one sample, within one budget."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.spent, self.cut_short = sample, 0.0, False
        self.found: list[Trial] = []
        self.baseline: RowLosses
        self._lines: dict[Spec, Trial] = {}

    def add_family(self, rows: Rows) -> None:
        spec, size, tails = rows.schema.spec, Size(rows), Tails(rows)
        count = np.count_nonzero(np.bincount(self.sample.groups[rows.index]))
        degrees = list(filter(tails.allows, _degrees(size, int(count))))
        cheap = [d for d in degrees if size.weights(d) <= _CHEAP_WEIGHTS[spec.iterative]]
        line_key = replace(spec, cross_terms=True)  # at degree 1, cross terms change nothing
        own = [self._lines[line_key]] if line_key in self._lines else []
        validation, done = None, len(own)
        while done < len(degrees):
            best = min(
                own, key=lambda trial: trial.losses.mean * 1.01**trial.spec.degree, default=None
            )
            if best and done - best.spec.degree >= (2 if done < len(cheap) else 1):
                break
            top = max(done + 1, min(len(cheap), _FIRST_DEGREES))
            batch = range(done + 1, (done + 1 if spec.iterative else top) + 1)
            price = sum(cost(len(rows), size.weights(d), spec.iterative) for d in batch)
            if self.spent + price > _BUDGET and (done or len(self._lines) >= 2):
                self.cut_short = True
                break
            if validation is None or validation.reduced.degree < top:
                validation = self.sample.validation(rows, top, _TOLERANCE)
            if not self.found:
                self.baseline = baseline_row_losses(validation.reduced)
            new = self._try(validation, batch, size, tails)
            own, done = own + new, batch[-1]
            self.found += new
            self.spent += price
            self._lines[line_key] = own[0]

    def _try(self, validation: Validation, degrees: range, size: Size, tails: Tails) -> list[Trial]:
        spec, rows, found = validation.spec, validation.reduced.rows, []
        lams, losses = _path(validation, degrees, size.weights(degrees[-1]))
        positions = validation.reduced.held_out
        for place, degree in enumerate(degrees):
            free, held = (
                Trial(
                    replace(spec, degree=degree, lam=lams[best], clip=clip),
                    size.weights(degree) + len(rows.schema.waves) * rows.schema.outputs,
                    RowLosses(positions, by_lam[best].copy()),
                    lams,
                )
                for clip, by_lam in zip((False, True), losses[:, place], strict=True)
                for best in [_best_lam(lams, by_lam, spec.classifies)]
            )
            ahead = lead(held.losses, free.losses, self.sample.groups)
            if tails.needs_clipping(degree):  # clipping wins ties
                behind = lead(free.losses, held.losses, self.sample.groups)
                found.append(free if behind.exceeds(3, 0.01, degree - 1) else held)
            else:
                found.append(held if ahead.exceeds(1, 0.01, 0.1) else free)
        return found


def _degrees(size: Size, count: int) -> range:
    """From 1, as far as `count` independent rows can bear."""
    most, top = _MOST_WEIGHTS[size.schema.spec.iterative], size.top_degree()

    def bearable(degree: int) -> bool:
        weights = size.weights(degree)
        return weights <= most and weights / size.schema.outputs <= count * (
            2 if degree == 2 else 0.5
        )

    return range(1, max(filter(bearable, range(2, top + 1)), default=1) + 1)


def _path(validation: Validation, degrees: range, weights: int) -> tuple[tuple[float, ...], Floats]:
    """The λ tried, rising, and the rows' losses: without and with clipping × degrees × λ × rows."""
    spec = validation.spec

    def losses_at(lams: Sequence[float]) -> Floats:
        return validation.held_out_losses(degrees, lams, (False, True)).clip(max=1e290)

    if spec.classifies and spec.penalty == "l2" and spec.scaling == "zscore":
        lams: tuple[float, ...] = _CLASS_LAMS
    else:  # with classes, λ = 0 often has no optimum
        lams = tuple(lam_ladder(validation, degrees[-1])[spec.classifies :])
    if not spec.iterative:
        # For many weights the weakest penalties are slow, and seldom win.
        lams = lams[len(lams) // 4 :] if weights > 2 * _CHEAP_WEIGHTS[False] else lams
        return lams, losses_at(lams)
    # Weak penalties are the slowest to fit, so they are tried only while the loss still falls.
    start = min(4, len(lams) - 1)
    losses = losses_at(lams[start:])
    while start and losses.mean(axis=-1).min(axis=(0, 1)).argmin() == 0:
        weaker = max(start - 2, 0)
        more = losses_at(lams[weaker : start + 1])[:, :, :-1]
        start, losses = weaker, np.concatenate([more, losses], axis=2)
    return lams[start:], losses


def _best_lam(lams: tuple[float, ...], losses: Floats, classifies: bool) -> int:
    """The place of the best λ, or of none at all where that is as good."""
    means = losses.mean(axis=1)
    best = int(means.argmin())
    if classifies:
        # Few rows are mistakes, so a weak λ often wins by luck, and is then too sure of itself.
        doubts = (losses - losses[best]).std(axis=1) / np.sqrt(losses.shape[1])
        ties = (means - means[best] < doubts) & (np.array(lams) <= 1)
        return int(np.flatnonzero(ties).max(initial=best))
    return 0 if lams[0] == 0 and means[0] <= 1.01 * means[best] else best
