"""Header rows to unique, non-empty column names."""

import unicodedata

from ...messages import Note, listed

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))


def join_header(rows: list[list[str]], width: int) -> list[str]:
    """One name for each column, or "". A group name also covers the empty cells to its right."""
    rows = [[_tidy(cell) for cell in row] for row in rows]
    plain = _joined(rows, width)
    named = [name for name in plain if name]
    for depth, row in enumerate(rows[:-1]):
        below = _joined(rows[depth + 1 :], width)
        has_groups = len(set(filter(None, below))) < len(list(filter(None, below)))
        if has_groups or len(set(named)) < len(named):
            for at in range(1, width):
                if not row[at] and below[at] and below[at - 1]:
                    row[at] = row[at - 1]
    return _joined(rows, width)


def make_unique(names: list[str], notes: list[Note]) -> list[str]:
    taken = set(names)
    unique: dict[str, None] = {}
    renamed = []
    for at, written in enumerate(names, 1):
        name = stem = written or f"Column {at}"
        copy = 1
        while name in unique or (name != written and name in taken):
            copy += 1
            name = f"{stem} ({copy})"
        unique[name] = None
        if name != written:
            renamed.append(name)
    if renamed and any(names):
        text = f"Columns with no name or a repeated name were named {listed(renamed)}."
        notes.append(Note(text, False))
    return list(unique)


def _joined(rows: list[list[str]], width: int) -> list[str]:
    return [" ".join(dict.fromkeys(_parts(rows, at))) for at in range(width)]


def _parts(rows: list[list[str]], at: int) -> list[str]:
    """In a row of units, a dash means that there is none."""
    return [row[at] for row in rows if row[at] not in ("", "-", "–")]


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).translate(_INVISIBLE).split())
