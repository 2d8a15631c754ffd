"""A quadratic model of the cost along some directions, which proposes the next step."""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from .directions import Directions
from .loss_sums import RowLossSum


class Step(NamedTuple):
    amounts: Floats  # directions × outputs
    promise: float  # the decrease in cost, to first order
    fresh: bool  # from the Hessian at this very point


class LocalModel(ABC):
    """Keeps its Hessian from step to step and from λ to λ, until told to forget it."""

    def __init__(self, total: RowLossSum, directions: Directions, variances: Floats) -> None:
        self.total, self.directions, self.variances = total, directions, variances
        self.free = directions.free

    @abstractmethod
    def price(self, gradient: Floats, scaled: Floats, lam: float) -> float:
        """How many rough steps cost as much as this model's; 0 where they should not be tried."""

    @abstractmethod
    def penalty(self, scaled: Floats) -> float:
        """The penalty at λ = 1."""

    @abstractmethod
    def step(self, weights: Floats, gradient: Floats, scaled: Floats, lam: float) -> Step:
        """The step to the model's minimum."""

    @abstractmethod
    def took(self, amounts: Floats, length: float) -> None:
        """Note the share of that step that was taken."""

    @abstractmethod
    def forget(self) -> None:
        """Measure the Hessian again for the next step."""

    def is_spent(self, steps_left: float) -> bool:
        """Note a slow step, and say whether a new Hessian is now the cheaper way on."""
        return True

    def scaled_step(self, amounts: Floats) -> Floats:
        return amounts[self.free :]

    def reach(self, amounts: Floats) -> float:
        """Roughly how far a step moves the scores."""
        return float(np.sqrt((self.variances @ (amounts * amounts)).max()))


def steps_left(promises: list[float], goal: float) -> float:
    """How many more steps the goal takes at the recent pace, or 0 while that is unknown."""
    span = len(promises) // 2
    earlier, least = min(promises[:-span]), min(promises[-span:])
    if span < 4 or min(least, goal) <= 0:
        return 0
    if least >= earlier:
        return math.inf
    return span * math.log(least / goal) / math.log(earlier / least)
