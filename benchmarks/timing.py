"""Time two ways to do one job, in turns."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    job: str
    ours: float
    peer: float
    peer_name: str
    goal: float  # the least ratio of the peer's time to ours

    def __str__(self) -> str:
        ratio = self.peer / self.ours
        return (
            f"| {self.job} | {self.ours * 1e3:,.1f} ms | {self.peer_name}: "
            f"{self.peer * 1e3:,.1f} ms | {ratio:.1f}× | {self.goal:g}× | "
            f"{'met' if ratio >= self.goal else 'SHORT'} |"
        )


@dataclass(frozen=True)
class Measure:
    """A figure with no peer, and the most that it may be."""

    job: str
    value: float
    unit: str
    most: float | None = None

    def __str__(self) -> str:
        goal = result = ""
        if self.most is not None:
            goal = f"≤ {self.most:,g} {self.unit}"
            result = "met" if self.value <= self.most else "SHORT"
        return f"| {self.job} | {self.value:,.1f} {self.unit} | | | {goal} | {result} |"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(
    job: str,
    ours: Callable[[], object],
    peer: Callable[[], object],
    *,
    peer_name: str,
    goal: float,
    repeats: int = 5,
) -> Comparison:
    """Median times. The two sides alternate, so that a busy machine slows both."""
    own, other = zip(*[(seconds(ours), seconds(peer)) for _ in range(repeats)], strict=True)
    return Comparison(job, statistics.median(own), statistics.median(other), peer_name, goal)
