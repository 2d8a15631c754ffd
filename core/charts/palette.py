"""One palette, for light and dark backgrounds. The three roles follow Okabe and Ito's hues."""

from collections.abc import Iterable
from itertools import cycle

TRAIN, VALIDATION, TEST = "Train", "Validation", "Test"
ROLES = {TRAIN: "#2F86D6", VALIDATION: "#00A67A", TEST: "#E8850C"}
MODEL = "#C0509C"
NEUTRAL = "#858B96"

# For classes, groups and runs. It starts far from the three roles, which may share a chart.
_OTHERS = (
    "#8E63D6", "#C9A800", "#D6455D", "#22B5C9", "#8C6D46", "#E58FC3", "#6F9E2F", "#5B6B9E",
    "#F2A07B", "#7FBFA5", "#A33F7C", "#9DB7F0", "#B5562A", "#3E7F7A", "#BFA5E0", "#8A8A2B",
    "#E0607F", "#4F9BA8", "#B98F6B", "#767676",
)  # fmt: skip


PINS = tuple(_OTHERS[place] for place in (3, 4, 6, 7, 12, 13))  # unlike the fit and two classes


def colors_for(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(names, cycle(_OTHERS)))
