"""Training rows, summarized once, ready for any scaling, penalty and lower degree."""

import numpy as np

from ...arrays import Floats
from ..features.design import Design
from ..features.rows import Rows
from ..features.scaling import Scaler
from ..matrices import Matrix
from ..spec import Spec
from .directions import Directions
from .summary import Summary


class ReducedRows:
    def __init__(self, rows: Rows, design: Design, factor: Floats | None = None) -> None:
        self.rows, self.design, self.free = rows, design, design.layout.free
        self.summary = Summary(rows, design, factor)
        self._scalers: dict[tuple[str, bool], Scaler] = {}

    @classmethod
    def of(cls, rows: Rows, degree: int) -> "ReducedRows":
        return cls(rows, Design.learn(rows, degree))

    @property
    def factor(self) -> Floats:
        """The square QR factor of the columns and the target, made on first use."""
        return self.summary.factor

    def scaler(self, spec: Spec) -> Scaler:
        return self._scaler(spec.scaling, spec.prescale)

    @property
    def standard(self) -> Scaler:
        """The scaling that settles ties at λ = 0, whichever the user chose."""
        return self._scaler("zscore", True)

    def _scaler(self, method: str, prescale: bool) -> Scaler:
        key = method, prescale
        if key not in self._scalers:
            self._scalers[key] = Scaler(self.summary, *key)
        return self._scalers[key]

    def centered(self, width: int) -> tuple[Floats, Floats]:
        """The reduced penalized columns and target, with the intercepts projected out."""
        rows = slice(self.free, min(width, self.summary.height))
        return self.factor[rows, self.free : width], self.factor[rows, -1]

    def with_intercepts(self, weights: Floats, fit_target: bool = True) -> Floats:
        """Put on top the intercepts that best fit the target, or else that center the scores."""
        means = self.summary.means
        intercepts = means[:, -1:] * fit_target - means[:, self.free :][:, : len(weights)] @ weights
        return np.concatenate([intercepts, weights])

    def centered_directions(self, change: Matrix) -> Directions:
        """The columns of `change`, or of that diagonal, with the terms' scores centered."""
        means = self.summary.means[:, : change.shape[0]]
        offsets = -means * change if change.ndim == 1 else -means @ change
        offsets[:, : self.free] = 0
        return Directions(change, offsets)
