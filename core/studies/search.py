"""Which degrees and λ to try when looking for the best model."""

import numpy as np
import pandas as pd

from ..models.features.size import Size
from ..progress import tracked
from .validation import Validation

_PASSES = 100  # an iterative solver's passes over the rows cost as much as this many weights
_STRONGEST = 1000
_PATIENCE = 3  # degrees without a gain, after which slow solvers stop looking


def reach(size: Size, iterative: bool) -> int:
    """The highest degree tried unasked: what takes about a second, and 2 unless that is huge."""
    most_weights, most_work = (70, 5e8) if iterative else (130, 1e10)

    def affordable(degree: int) -> bool:
        weights = size.weights(degree)
        if degree == 2:
            return weights <= 4 * most_weights and size.rows * weights**2 <= 4 * most_work
        work = size.rows * weights * (weights + _PASSES * iterative)
        return weights <= min(most_weights, size.rows - 1) and work <= most_work

    return max(filter(affordable, range(2, size.top_degree() + 1)), default=1)


def lam_ladder(validation: Validation, degree: int) -> list[float]:
    """0, then round values up to one that flattens the model at `degree`."""
    training, spec = validation.reduced.whole, validation.spec
    variances = training.scaler(spec).variances[training.free : training.design.width_at(degree)]
    root = np.sqrt(len(training.rows))
    norms = root * np.sqrt(variances)
    largest = float(np.clip(np.nan_to_num(norms).max(initial=1e-9), 1e-9, 1e20))
    if spec.penalty == "l1":
        pull = root / 2 if spec.classifies else root * training.rows.target.std() or 1.0
        high = int(np.ceil(np.log10(largest * pull)))
        low = min(high, int(np.ceil(np.log10(pull) + 1))) - 6
    else:
        high = int(np.ceil(np.log10(largest**2) + (0 if spec.classifies else 1)))
        low = min(-4 if spec.classifies else -5, high - 6)
    if spec.iterative or high - low > 12:
        powers = np.unique(np.linspace(low, high, min(high - low + 1, 24)).round())
        return [0.0, *(float(f"1e{power:.0f}") for power in powers)]
    return [0.0, *(float(f"{d}e{power}") for power in range(low, high + 1) for d in (1, 3))][:-1]


def search(validation: Validation, top: int) -> pd.DataFrame:
    """The losses of all candidates up to degree `top`."""
    spec, lams = validation.spec, lam_ladder(validation, top)
    if not spec.iterative:
        return validation.grid(range(1, top + 1), lams)
    if spec.classifies and spec.scaling != "none":
        # On a long table the largest λ cannot win, yet would take most of the passes over it.
        lams = [lam for lam in lams if lam <= _STRONGEST]
    best, best_degree = np.inf, 0
    for degree in tracked(range(1, top + 1)):
        least = validation.grid([degree], lams)["cv_loss"].min()
        if least < 0.99 * best:
            best, best_degree = least, degree
        if degree - best_degree >= _PATIENCE:
            break
    return validation.grid(range(1, degree + 1), lams)
