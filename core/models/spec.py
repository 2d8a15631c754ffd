"""What to fit."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from numbers import Integral, Real

from ..messages import InputError, listed, quoted

TASKS = ("regression", "classification")
SCALINGS = ("none", "max", "mean", "zscore")
PENALTIES = ("l2", "l1")
GAP_RULES = ("fill", "drop")
MAX_DEGREE = 20


@dataclass(frozen=True)
class Spec:
    target: str
    inputs: Sequence[str]
    task: str = "regression"
    degree: int = 1
    cross_terms: bool = True
    group: str | None = None
    group_inputs: Sequence[str] | None = None
    scaling: str = "zscore"
    prescale: bool = True
    penalty: str = "l2"
    lam: float = 0.0
    categorical: Sequence[str] = ()
    missing: str = "fill"

    def __post_init__(self) -> None:
        for field in ("inputs", "group_inputs", "categorical"):
            names = getattr(self, field)
            if names is not None:
                names = [names] if isinstance(names, str) else names
                object.__setattr__(self, field, tuple(dict.fromkeys(names)))
        object.__setattr__(self, "degree", checked_degree(self.degree))
        object.__setattr__(self, "lam", checked_lam(self.lam))
        check_choice("task", self.task, TASKS)
        check_choice("scaling", self.scaling, SCALINGS)
        check_choice("penalty", self.penalty, PENALTIES)
        check_choice("missing", self.missing, GAP_RULES)
        self._check_roles()

    def _check_roles(self) -> None:
        if not self.inputs:
            raise InputError("The model has no input. Choose at least one.")
        if self.target in self.inputs or self.target == self.group:
            raise InputError(
                f"{quoted(self.target)} is the target, so it cannot be an input too. Remove it."
            )
        if self.group_inputs is not None and self.group is None:
            raise InputError("Inputs are chosen for a curve per category. Name the group too.")
        if strangers := [name for name in self.group_inputs or () if name not in self.inputs]:
            raise InputError(
                f"Add {listed(strangers)} to the inputs, to give it a curve per group."
            )

    @property
    def classifies(self) -> bool:
        return self.task == "classification"

    @property
    def iterative(self) -> bool:
        """True where the optimum has no formula, and so takes longer to find."""
        return self.classifies or self.penalty == "l1"


def check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"{quoted(value)} is no choice for {what}. Use {listed(choices, 9)}.")


def checked_degree(degree: object) -> int:
    if not isinstance(degree, Integral) or not 1 <= int(degree) <= MAX_DEGREE:
        raise InputError(f"The degree is {quoted(degree)}. Use a whole number, 1 to {MAX_DEGREE}.")
    return int(degree)


def checked_lam(lam: object) -> float:
    if not isinstance(lam, Real) or not 0 <= float(lam) < math.inf:
        raise InputError(f"λ is {quoted(lam)}. Use 0 or a positive number.")
    return float(lam)
