"""Cross-validated losses over degrees and λ."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..messages import InputError, tr
from ..models.features.rows import Rows, training_rows
from ..models.features.size import check_time
from ..models.losses import loss_for
from ..models.model import Model, optimal_model
from ..models.shape import KEPT_CELLS
from ..models.solvers.loss_sums import LossSum, ReducedLossSum
from ..models.solvers.newton import TOLERANCE
from ..models.solvers.optimum import Optima, Solver
from ..models.solvers.reduced_rows import ReducedRows
from ..models.spec import Spec, checked_degree, checked_lam
from ..progress import tracked
from .fold_factors import Fold, FoldFactors
from .folds import Folds, make_folds

_COLUMNS = pd.Index(["degree", "lam", "train_loss", "cv_loss", "cv_se"])


class ReducedFolds:
    """All rows and every fold, reduced up to one degree. No scaling or penalty is fixed yet."""

    def __init__(self, rows: Rows, folds: Folds, degree: int) -> None:
        self.rows, self.degree = rows, degree
        self._shared = FoldFactors(rows, folds, degree)
        self.whole = self._shared.whole()
        self.sizes = np.array([sum(len(folds.parts[p]) for p in held) for _, held in folds.plan])
        self._plan = folds
        self._folds: dict[int, Fold] = {}
        # Large folds are made again when needed, so that memory does not grow with their number.
        width = self.whole.design.width
        self.keeps_folds = 2 * len(self.sizes) * width * min(width, len(rows)) <= KEPT_CELLS

    @property
    def held_out(self) -> Ints:
        """The table positions of the held-out rows, fold after fold."""
        return np.concatenate([self._plan.index(held) for _, held in self._plan.plan])

    def fold(self, number: int) -> Fold:
        fold = self._folds.get(number) or self._shared.fold(number)
        if self.keeps_folds:
            self._folds[number] = fold
        return fold

    def split(self, number: int) -> tuple[Rows, Rows]:
        """A fold's training and held-out rows."""
        return self._shared.split(number)


class Validation:
    """Losses for one scaling and penalty. It remembers them, so interrupted work is not lost."""

    def __init__(self, reduced: ReducedFolds, spec: Spec, tolerance: float = TOLERANCE) -> None:
        """`tolerance` is that of the folds' fits."""
        self.reduced, self.spec, self._tolerance = reduced, spec, tolerance
        self.whole = Solver(reduced.whole, spec)
        self._solvers: dict[int, Solver] = {}
        # (degree, λ): the summed training loss, then each fold's summed held-out loss.
        self._sums: dict[tuple[int, float], Floats] = {}

    def model(self, spec: Spec) -> Model:
        return optimal_model(self.whole, spec)

    def grid(self, degrees: Sequence[int], lams: Sequence[float]) -> pd.DataFrame:
        cells = list(product(degrees, lams))
        if missing := [cell for cell in cells if cell not in self._sums]:
            new_degrees, new_lams = (sorted(set(axis)) for axis in zip(*missing, strict=True))
            self._check_time(new_degrees, new_lams)
            batches = [[d] for d in new_degrees] if self.spec.iterative else [new_degrees]
            for batch in tracked(batches):
                self._compute(batch, new_lams)
        sums, sizes = np.array([self._sums[cell] for cell in cells]), self.reduced.sizes
        pooled = sums[:, 1:].sum(axis=1) / sizes.sum()
        relative = sums[:, 1:] / sizes / np.maximum(pooled, 1e-300)[:, None] - 1
        spread = np.sqrt(relative**2 @ sizes / sizes.sum() / max(len(sizes) - 1, 1))
        train, degree = sums[:, 0] / len(self.reduced.rows), np.repeat(degrees, len(lams))
        values = np.column_stack([degree, [*lams] * len(degrees), train, pooled, pooled * spread])
        grid = pd.DataFrame(values, columns=_COLUMNS.copy())  # far quicker than from a dict
        grid.isetitem(0, degree)
        return grid

    def held_out_scores(self, degree: int, lam: float) -> tuple[Floats, Floats]:
        """Each held-out row's scores, from the fold that did not see it, and its target."""
        scores, targets = [], []
        for number in tracked(range(len(self.reduced.sizes))):
            fold, optima = self._solve(number, [degree], [lam])
            scores.append(fold.training.design.at(degree).scores(fold.held_out, optima.weights[0]))
            targets.append(fold.held_out.target)
        return np.hstack(scores), np.concatenate(targets)

    def held_out_losses(
        self, degrees: Sequence[int], lams: Sequence[float], clips: Sequence[bool]
    ) -> Floats:
        """The loss of each row of `reduced.held_out`: clips × degrees × λ × rows."""
        self._check_time(degrees, lams)
        loss, ends = loss_for(self.reduced.rows.schema), self.reduced.sizes.cumsum()
        losses = np.empty((len(clips), len(degrees) * len(lams), ends[-1]))
        for number, pieces in enumerate(tracked(np.split(losses, ends[:-1], axis=-1))):
            fold, optima = self._solve(number, degrees, lams)
            with np.errstate(over="ignore", invalid="ignore"):
                for clip, piece in zip(clips, pieces, strict=True):
                    scores = fold.scores(max(degrees), optima.weights, clip)
                    np.fmin(loss.value(scores, fold.held_out.target), 1e300, out=piece)
            del fold
        return losses.reshape(len(clips), len(degrees), len(lams), -1)

    def baseline(self) -> float:
        """The cross-validated loss of ignoring the inputs."""
        splits = map(self.reduced.split, range(len(self.reduced.sizes)))
        return sum(baseline_losses(*split).sum() for split in splits) / self.reduced.sizes.sum()

    def _check_time(self, degrees: Sequence[int], lams: Sequence[float]) -> None:
        iterative, design = self.spec.iterative, self.reduced.whole.design
        shapes = (
            design.at(d).shape(len(self.reduced.rows))
            for d in (degrees if iterative else [max(degrees)])
        )
        check_time(sum(s.seconds(iterative, len(lams), len(self.reduced.sizes)) for s in shapes))

    def _solve(
        self, number: int, degrees: Sequence[int], lams: Sequence[float]
    ) -> tuple[Fold, Optima]:
        fold = self.reduced.fold(number)
        solver = self._solvers.get(number) or Solver(fold.training, self.spec, self._tolerance)
        if self.reduced.keeps_folds:
            self._solvers[number] = solver
        return fold, solver.solve(degrees, lams)

    def _compute(self, degrees: list[int], lams: list[float]) -> None:
        cells, top = list(product(degrees, lams)), degrees[-1]
        sums = np.empty((len(cells), len(self.reduced.sizes) + 1))
        for column in tracked(range(sums.shape[1])):
            if column:
                fold, optima = self._solve(column - 1, degrees, lams)
                total = fold.total(top)
                del fold
            else:
                total = training_loss_sum(self.reduced.whole, top)
                optima = self.whole.solve(degrees, lams)
            sums[:, column] = total.values(optima.weights)
            del total
        self._sums.update(zip(cells, sums, strict=True))


def training_loss_sum(training: ReducedRows, degree: int) -> LossSum:
    if training.design.schema.classes is None and training.summary.reduced:
        return ReducedLossSum(training.factor, len(training.rows))
    return training.summary.total(degree)


def baseline_scores(train: Rows) -> Floats:
    """The mean, or the classes' shares, as scores of shape outputs × 1."""
    classes = train.schema.classes
    if classes is None:
        return np.full((1, 1), train.target.mean())
    logs = np.log(np.bincount(train.target.astype(int), minlength=len(classes)).clip(0.5))
    return (np.diff(logs) if len(classes) == 2 else logs)[:, None]


def baseline_losses(train: Rows, rows: Rows) -> Floats:
    scores = np.broadcast_to(baseline_scores(train), (train.schema.outputs, len(rows)))
    return loss_for(train.schema).value(scores, rows.target)


def sweep(
    train: pd.DataFrame,
    spec: Spec,
    degrees: Iterable[int] | None = None,
    lams: Iterable[float] | None = None,
    folds: Any = 5,
) -> pd.DataFrame:
    """Training and cross-validated loss at each degree (1 to the spec's) and λ (the spec's)."""
    degrees = range(1, spec.degree + 1) if degrees is None else degrees
    degrees = [checked_degree(degree) for degree in degrees]
    lams = [spec.lam] if lams is None else [checked_lam(lam) for lam in lams]
    if not degrees or not lams:
        raise InputError(tr("The sweep is empty. Give at least one degree and one λ."))
    rows = training_rows(train, spec)
    reduced = ReducedFolds(rows, make_folds(rows, folds), max(degrees))
    return Validation(reduced, spec).grid(degrees, lams)
