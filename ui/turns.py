"""Whose run computes next.

Most of a page's work holds Python's lock. Runs that take turns finish one after another, where runs
that compete for it all finish late.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event

_PROMPT = 1.0  # seconds, after which an answer is late whatever is done
_FIRST_TURN = 0.15  # enough for most pages; each later turn is four times as long
_CYCLE, _SHARE = 0.6, 0.25  # for this share of each cycle, one late run works beside the first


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

    def is_late(self, now: float) -> bool:
        return now - self.began > _PROMPT

    def rank(self, now: float) -> tuple[bool, bool, int, float]:
        """Prompt answers go before late ones, then those with the fewest turns, then the oldest."""
        turns = math.ceil(math.log(max(self.seconds(now) / _FIRST_TURN, 1), 4))
        return self.is_spare, self.is_late(now), turns, self.began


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
            self._call(self._clock())

    def may_work(self, run: Run) -> bool:
        """If not, the run should wait until it is `called`, or for a moment, and ask again."""
        now = self._clock()
        run.called.clear()
        goes = run in self._call(now)
        run.worked, run.since = run.seconds(now), now if goes else None
        return goes

    def _call(self, now: float) -> list[Run]:
        """Wake the first run and, so that none starves, each late one in rotation."""
        runs, (cycle, phase) = list(self._runs), divmod(now / _CYCLE, 1)
        going = sorted(runs, key=lambda run: run.rank(now))[:1]
        late = [run for run in runs if run.is_late(now) and not run.is_spare]
        if late and phase < _SHARE:
            going.append(late[int(cycle) % len(late)])
        for run in going:
            if run.since is None:
                run.called.set()
        return going
