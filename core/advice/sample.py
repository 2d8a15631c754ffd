"""The training rows that a search looks at, and their folds."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..models.features.rows import Rows
from ..models.solvers.newton import TOLERANCE
from ..models.spec import Spec
from ..studies.folds import folds_for, make_folds
from ..studies.validation import ReducedFolds, Validation
from ..tables import columns
from ..tables.groups import first_of_each
from ..tables.split import Split, shuffled

_CELLS = 200_000  # rows × columns; classes get fewer, being slower to fit
_FEWEST_ROWS, _MOST_ROWS = 2000, 20_000
_FEWEST_OF_A_CLASS = 10


class Sample:
    """All training rows or, of a large table, a seeded part in the same order."""

    def __init__(
        self, train: pd.DataFrame, spec: Spec, split: Split, given_folds: Any = None
    ) -> None:
        """`given_folds`, as labels or pairs, replace the split's and rule out sampling."""
        self.split, self._given_folds = split, given_folds
        target = columns.column_of(train, spec.target)
        known = np.flatnonzero(target.notna())
        most = int(np.clip(_CELLS // len(spec.inputs), _FEWEST_ROWS, _MOST_ROWS))
        if spec.classifies:
            most = max(most // max(target.nunique(), 2), _FEWEST_ROWS)
        self.total, self.is_partial = len(known), len(known) > most and given_folds is None
        if self.is_partial:
            known = known[shuffled(len(known), split.seed)]
            taken = np.arange(len(known)) < most
            if spec.classifies:
                labels = pd.Series(pd.factorize(target)[0][known])
                taken |= labels.groupby(labels).cumcount().to_numpy() < _FEWEST_OF_A_CLASS
            train, self.size = train.iloc[np.sort(known[taken])], int(taken.sum())
        else:
            self.size = self.total
        self.frame, self.groups = train, split.groups(train, spec.target)

    def independent(self, index: Ints) -> pd.DataFrame:
        """Of the rows at `index`, one from each group of copies."""
        groups = self.groups
        if self.split.together is not None:
            groups = np.arange(len(groups))
        return self.frame.iloc[index[first_of_each(groups[index])]]

    def validation(self, rows: Rows, degree: int, tolerance: float = TOLERANCE) -> Validation:
        if self._given_folds is None:
            folds = folds_for(self.split, self.frame, rows, self.groups)
        else:
            folds = make_folds(rows, self._given_folds)
        return Validation(ReducedFolds(rows, folds, degree), rows.schema.spec, tolerance)
