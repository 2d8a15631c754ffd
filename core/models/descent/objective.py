"""The cost J that descent walks on, as a function of the scaled weights (terms × outputs)."""

from collections.abc import Callable, Iterator

import numpy as np

from ...arrays import Floats
from ...lazy import lazy
from ...progress import pulse
from ..losses import loss_for
from ..matrices import column_norms, decomposed
from ..model import Model
from ..penalties import penalty_for
from ..solvers.directions import Directions
from ..solvers.loss_sums import LossSum, ReducedLossSum, RowLossSum
from ..solvers.optimum import checked_scaler

NEAR = 1e-6  # a cost within this share of the optimum's has converged


class Objective:
    def __init__(self, optimum: Model) -> None:
        training, spec = optimum.training, optimum.spec
        self.optimum, self.count = optimum, len(training.rows)
        self.shape = optimum.weights.shape
        width = self.shape[0]
        self.loss = loss_for(optimum.design.schema)
        self.to_basis = checked_scaler(training, spec, width).change[:width, :width]
        self.penalty = penalty_for(spec.penalty, spec.lam / self.count, width, training.free)
        pulse()
        # The reduced scaled terms and target, per row.
        self.terms = training.factor[:width, :width] @ self.to_basis / np.sqrt(self.count)
        self.target = training.factor[:width, -1:] / np.sqrt(self.count)
        self.total: LossSum = ReducedLossSum(training.factor, self.count)
        if spec.classifies:
            self.total = RowLossSum(optimum.design, training.rows)

    def losses(self, weights: Floats, total: LossSum | None = None) -> Floats:
        """The mean loss of each of a stack of weights, on the training rows or on others."""
        total = total or self.total
        flat = weights.mT.reshape(-1, self.shape[0]) @ self.to_basis.T  # one product for all
        return total.values(flat.reshape(weights.mT.shape).mT) / total.count

    def costs(self, weights: Floats) -> Floats:
        return self.losses(weights) + self.penalty.value(weights)

    def gradient(self, weights: Floats) -> Floats:
        """Of the smooth part of the cost."""
        if isinstance(self.total, ReducedLossSum):
            return self._squared_hessian @ weights - self._pull
        loss = self.to_basis.T @ self.total.gradient(self.to_basis @ weights) / self.count
        return loss + self.penalty.curvature * weights

    def batch_gradient(self, size: int, seed: int) -> Callable[[Floats], Floats]:
        """A gradient from the next `size` rows, shuffled again on each pass through them."""
        batches = self._batches(size, seed)

        def gradient(weights: Floats) -> Floats:
            terms, target = next(batches)
            loss = terms @ self.loss.slope(weights.T @ terms, target).T / len(target)
            return loss + self.penalty.curvature * weights

        return gradient

    def _batches(self, size: int, seed: int) -> Iterator[tuple[Floats, Floats]]:
        rows, random = self.optimum.training.rows, np.random.default_rng(seed)
        size = min(size, len(rows))
        # The odd rows of each pass wait for a later one: a tiny batch would need a smaller rate.
        used, chunk = len(rows) // size * size, size * max(1, 2048 // size)
        while True:
            order = random.permutation(rows.index)[:used]
            for start in range(0, used, chunk):
                block = rows.at(order[start : start + chunk])
                terms, target = self.to_basis.T @ self.optimum.design.matrix(block), block.target
                for first in range(0, len(block), size):
                    yield terms[:, first : first + size], target[first : first + size]

    def hessian(self, weights: Floats) -> Floats:
        """Ordered by output and then by term."""
        if isinstance(self.total, ReducedLossSum):
            return self._squared_hessian
        directions = Directions(self.to_basis, np.zeros((0, len(weights))))
        loss = self.total.hessian(self.to_basis @ weights, directions) / self.count
        return loss + np.diag(np.tile(self.penalty.curvature[:, 0], self.shape[1]))

    @lazy
    def _squared_hessian(self) -> Floats:
        """Kept only once steps are taken."""
        return self._steepest_hessian()

    def _steepest_hessian(self) -> Floats:
        """The Hessian of squared loss; for log loss, a bound on it."""
        pulse()
        hessian = self.terms.T @ self.terms
        hessian *= self.loss.steepest
        np.einsum("ii->i", hessian)[:] += self.penalty.curvature[:, 0]
        return hessian

    @lazy
    def _pull(self) -> Floats:
        return self.terms.T @ self.target

    @lazy
    def curvature(self) -> float:
        return float(decomposed(np.linalg.eigvalsh, self._steepest_hessian())[-1])

    @property
    def rate_limit(self) -> float:
        """Plain descent is stable at every rate below this one."""
        return 2 / self.curvature

    def safe_rate(self, optimizer: str = "gd", batch: int | None = None) -> float:
        if optimizer in ("adagrad", "adam"):
            # These step about `rate` in every weight, so the rate has the weights' unit.
            reach = 1.0 if self.optimum.spec.classifies else float(np.linalg.norm(self.target))
            share = 1.0 if optimizer == "adagrad" else 0.03
            return share * (reach or 1.0) / float(column_norms(self.terms).max())
        if batch is None or batch >= self.count:
            return 1 / self.curvature
        # A batch that holds the most extreme row is steeper than the whole.
        design, rows = self.optimum.design, self.optimum.training.rows
        blocks = (self.to_basis.T @ design.matrix(block) for block in rows.blocks(design.width))
        extreme = max(float(column_norms(terms).max()) for terms in blocks) ** 2
        rate = 1 / (self.curvature + self.loss.steepest * extreme / batch)
        return rate / 10 if optimizer == "momentum" else rate

    @lazy
    def least_cost(self) -> float:
        model = self.optimum
        loss = self.total.values(model.weights[None])[0] / self.count
        return float(loss + (self.penalty.value(model.scaled_weights) if model.spec.lam else 0))

    @lazy
    def cost_scale(self) -> float:
        """The least cost, kept above rounding noise when the fit is perfect."""
        if self.optimum.spec.classifies:
            return self.least_cost
        target = self.optimum.training.factor[:, -1] ** 2 / self.count
        return self.least_cost + 1e-6 * target[1:].sum() + 1e-20 * target.sum()

    def is_near(self, costs: Floats, share: float = NEAR) -> Floats:
        """Judged against the exact optimum, so that a crawl never passes for convergence."""
        return (costs - self.least_cost <= share * self.cost_scale) & (not self.optimum.separable)

    def model(self, weights: Floats) -> Model:
        model = self.optimum
        penalized = weights[model.training.free :]
        return Model(model.spec, model.training, self.to_basis @ weights, penalized)
