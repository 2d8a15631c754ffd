"""Whose run computes next.

Python runs one thread at a time anyway. Threads that take turns finish one after another, where
threads that compete all finish late.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event

_PROMPT = 1.0  # seconds, after which an answer is late whatever is done
_FIRST_TURN = 0.15  # enough for most pages; each later turn is four times as long
_CYCLE, _SHARE = 0.6, 0.25  # the oldest run has this share of each cycle, whoever else waits


@dataclass(eq=False)
class Run:
    began: float
    is_spare: bool = False  # nobody waits for it
    worked: float = 0.0
    since: float | None = None  # when its turn began; None while it waits
    called: Event = field(default_factory=Event)

    def seconds(self, now: float) -> float:
        """By the clock, so that a run which is stuck in one call loses its turn all the same."""
        since = self.since
        return self.worked + (0 if since is None else now - since)

    def rank(self, now: float) -> tuple[bool, bool, int, float]:
        """Prompt answers go before late ones, then those with the fewest turns, then the oldest."""
        turns = math.ceil(math.log(max(self.seconds(now) / _FIRST_TURN, 1), 4))
        return self.is_spare, now - self.began > _PROMPT, turns, self.began


class Turns:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._runs = clock, list[Run]()

    @contextmanager
    def joined(self) -> Iterator[Run]:
        self._runs.append(run := Run(self._clock()))
        try:
            yield run
        finally:
            self._runs.remove(run)
            self._call_first(self._clock())

    def may_work(self, run: Run) -> bool:
        """If not, the run should wait until it is `called`, or for a moment, and ask again."""
        now = self._clock()
        run.called.clear()
        oldest = next((other for other in list(self._runs) if not other.is_spare), None)
        goes = self._call_first(now) is run or (run is oldest and now / _CYCLE % 1 < _SHARE)
        run.worked, run.since = run.seconds(now), now if goes else None
        return goes

    def _call_first(self, now: float) -> Run | None:
        first = min(list(self._runs), key=lambda run: run.rank(now), default=None)
        if first is not None and first.since is None:
            first.called.set()
        return first
