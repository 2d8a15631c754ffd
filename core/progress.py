"""Long loops say how far they are. A listener may show that, or raise to stop the work."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

Item = TypeVar("Item")


@dataclass
class _Watch:
    listener: Callable[[float], None]
    loops: list[list[int]] = field(default_factory=list)  # [done, total], outermost first

    def report(self) -> None:
        fraction = 0.0
        for done, total in reversed(self.loops):
            fraction = (done + fraction) / total
        self.listener(fraction)

    def follow(self, items: Sequence[Item]) -> Iterator[Item]:
        depth, loop = len(self.loops), [0, len(items)]
        self.loops.append(loop)
        try:
            for item in items:
                self.report()
                yield item
                loop[0] += 1
        finally:
            del self.loops[depth:]


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watched(listener: Callable[[float], None]) -> Iterator[None]:
    """Call `listener` with the fraction done, often, during the work inside."""
    token = _watch.set(_Watch(listener))
    try:
        yield
    finally:
        _watch.reset(token)


def tracked(items: Sequence[Item]) -> Iterable[Item]:
    watch = _watch.get()
    return items if watch is None else watch.follow(items)


def pulse() -> None:
    """For loops of unknown length: give the listener its turn."""
    if watch := _watch.get():
        watch.report()
