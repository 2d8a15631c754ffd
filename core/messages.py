"""What the library says to users: errors they can mend, and notes on what was done."""

from collections.abc import Iterable
from dataclasses import dataclass

_LONGEST_QUOTE = 60


class InputError(ValueError):
    """A fault that the user can mend. The message names the cause and the remedy."""


@dataclass(frozen=True)
class Note:
    """Something done to the user's data, or found in it."""

    text: str
    changes_results: bool = True

    def __str__(self) -> str:
        return self.text


def quoted(value: object) -> str:
    """Set a user's text in a message. Pages show whatever stands between “ and ” literally."""
    text = " ".join(str(value).split()).replace("“", '"').replace("”", '"')
    return f"“{text[:_LONGEST_QUOTE]}…”" if len(text) > _LONGEST_QUOTE else f"“{text}”"


def listed(values: Iterable[object], most: int = 4) -> str:
    """Quote the first few values and count the rest."""
    values = list(values)
    shown = ", ".join(quoted(value) for value in values[:most])
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"


def counted(count: int, noun: str) -> str:
    """'1 row', '1,200 rows'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
