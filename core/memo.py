"""A small cache that forgets what was used longest ago."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Value = TypeVar("Value")


class Memo:
    """Takes no lock: a run that is being stopped must not hold up the one that replaces it."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._values: dict[Hashable, Any] = {}

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        value = self._values.pop(key, self)
        if value is self:
            for old in list(self._values)[: max(0, len(self._values) + 1 - self._most)]:
                self._values.pop(old, None)  # before making, so that both are never held at once
            value = make()
        self._values[key] = value
        return value

    def clear(self) -> None:
        self._values.clear()
