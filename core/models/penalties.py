"""Penalties on weights of shape (…, terms, outputs). Each has a smooth part and a proximal step."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats


@dataclass(frozen=True)
class L2:
    strengths: Floats  # terms × 1; zero for intercepts

    def value(self, weights: Floats) -> Floats:
        return (self.strengths * weights * weights).sum(axis=(-2, -1)) / 2

    @property
    def curvature(self) -> Floats:
        return self.strengths

    def shrink(self, weights: Floats, size: Floats | float) -> Floats:
        return weights


@dataclass(frozen=True)
class L1:
    strengths: Floats

    def value(self, weights: Floats) -> Floats:
        return (self.strengths * np.abs(weights)).sum(axis=(-2, -1))

    @property
    def curvature(self) -> Floats:
        return 0 * self.strengths

    def shrink(self, weights: Floats, size: Floats | float) -> Floats:
        return np.sign(weights) * np.maximum(np.abs(weights) - size * self.strengths, 0)


Penalty = L1 | L2


def penalty_for(kind: str, strength: float, width: int, free: int) -> Penalty:
    strengths = np.full((width, 1), strength)
    strengths[:free] = 0
    return L1(strengths) if kind == "l1" and strength else L2(strengths)
