"""Which rows are titles, which hold the names, and where the data starts."""

import re
from dataclasses import dataclass

import numpy as np

from ...messages import InputError, Note, counted, listed, quoted
from .cells import VALUES, count_filled, kind_of, row_text
from .grid import Grid
from .profile import Profile

_MOST_HEADER_ROWS = 4
_MOST_DETAIL_ROWS = 25
_RULE = re.compile(r"[-=_+:| ]*[-=_]{3}[-=_+:| ]*")
_IN_BRACKETS = re.compile(r"[(\[（].*[)\]）]")


@dataclass(frozen=True)
class Header:
    rows: list[list[str]]  # none, one, or several to be joined
    row_number: int  # of the fullest row; 0 if there is none
    field_count: int
    data_start: int  # a position in the grid


def find_header(
    grid: Grid, rows: list[list[str]], profile: Profile, header_row: int | None, notes: list[Note]
) -> Header:
    """`rows` are the grid's first rows. A chosen `header_row` is taken alone."""
    if header_row == 0:
        return Header([], 0, 0, 0)
    if header_row is not None:
        main = first = last = _position_of(grid, header_row)
        rows = grid.rows(0, main + 2) if main + 2 > len(rows) else rows
    elif (found := _find_names(rows, grid.row_numbers, profile)) is not None:
        main = found
        first, last = _extend(rows, grid.row_numbers, profile, main)
    else:
        start = next((at for at, row in enumerate(rows) if _starts_data(row, profile)), 0)
        _note_titles(rows[:start], profile, notes)
        lost_names = start > 0 and count_filled(rows[start - 1]) > 1
        text = "No row has a name for each column, so the columns are numbered."
        notes.append(Note(text, lost_names))
        return Header([], 0, 0, start)

    _note_titles(rows[:first], profile, notes)
    if last > first:
        numbers = f"{grid.row_numbers[first]} to {grid.row_numbers[last]}"
        like_data = last > main and all(rows[main]) and bool(profile.labels_in(rows[last]))
        notes.append(Note(f"Rows {numbers} were joined into the column names.", like_data))
    if header_row is None and profile.values_in(rows[main]):
        is_doubtful = not profile.words_in(rows[main]) and len(profile.labels_in(rows[main])) < 2
        text = (
            f"Row {grid.row_numbers[main]} was read as names, though it holds numbers such as "
            f"{quoted(profile.values_in(rows[main])[0])}. If it is data, set the header row to 0."
        )
        notes.append(Note(text, is_doubtful))
    is_ruled = last + 2 < len(rows) and not row_text(rows[last + 1]).strip("-–=_+:| ")
    if is_ruled:
        text = f"Skipped row {grid.row_numbers[last + 1]}, which holds only dashes."
        notes.append(Note(text, False))
    field_count = int(grid.field_counts[first : last + 1].max())
    return Header(
        rows[first : last + 1], int(grid.row_numbers[main]), field_count, last + 1 + is_ruled
    )


def _position_of(grid: Grid, header_row: int) -> int:
    found = np.flatnonzero(grid.row_numbers[:-1] == header_row)
    if not len(found):
        raise InputError(
            f"Row {header_row} cannot be the header: it is empty or has no rows below it. "
            f"Choose a row with names, above row {grid.row_numbers[-1]:,}, or 0 for no header."
        )
    return int(found[0])


def _is_rule(row: list[str]) -> bool:
    text = row_text(row)
    return not text.strip("-=_+:| ") and bool(_RULE.fullmatch(text[:200]))


def _starts_data(row: list[str], profile: Profile) -> bool:
    is_wide = count_filled(row) > profile.usual_count / 2
    return is_wide and not row[0].startswith("# ") and not _is_detail(row)


def _is_detail(row: list[str]) -> bool:
    """Such as: Exported:, 2024-01-05."""
    return row[0].endswith((":", "：")) and len(row[0]) > 1 and count_filled(row) <= 2


def _find_names(rows: list[list[str]], numbers: np.ndarray, profile: Profile) -> int | None:
    """The fullest row of names above the first full row of data."""
    best, best_count, data_rows = None, 0, 0
    for at, row in enumerate(rows):
        count = count_filled(row)
        is_wide = count > profile.usual_count / 2 or (not row[0] and profile.usual_count == 2)
        if not is_wide or _is_rule(row) or _is_detail(row):
            continue
        if row[0].startswith("#") and (count > len(profile.columns) or _is_comment(rows, at)):
            continue
        follows_gap = at > 0 and numbers[at] > numbers[at - 1] + 1
        # Details of an export can be as wide as a narrow table, but an empty row ends them.
        ends_details = follows_gap and count >= best_count and _is_only_names(row, profile)
        if ends_details and (best is None or row != rows[best]) and data_rows <= at / 2 + 1:
            best, best_count, data_rows = at, count, 0
        elif not data_rows and profile.looks_like_names(row):
            if not profile.value_kinds and count >= profile.usual_count:
                return at if count > best_count else best
            if count > best_count:
                best, best_count = at, count
        elif count >= profile.usual_count:
            data_rows += 1
            if profile.usual_count > 3 or data_rows > _MOST_DETAIL_ROWS:
                break
    return best


def _is_comment(rows: list[list[str]], at: int) -> bool:
    """Only the last of the lines that start with # can hold names, one for each column."""
    below = rows[at + 1] if at + 1 < len(rows) else rows[at]
    has_values = any(kind_of(cell) in VALUES for cell in below)
    is_too_long = count_filled(rows[at]) > count_filled(below) and rows[at][0] == "#"
    return below[0].startswith("# ") or not has_values or (is_too_long and not all(below))


def _is_only_names(row: list[str], profile: Profile) -> bool:
    words = profile.words_in(row)
    is_distinct = len(set(words)) == len(words) == len(profile.value_kinds) > 0
    return is_distinct and not profile.recurring_in(row)


def _extend(
    rows: list[list[str]], numbers: np.ndarray, profile: Profile, main: int
) -> tuple[int, int]:
    """Take in the group names above the main row, and the units or symbols below it."""
    first = last = main
    while last + 2 < len(rows) and last - first + 1 < _MOST_HEADER_ROWS:
        if not _continues_names(rows[last], rows[last + 1], profile):
            break
        last += 1
    while first > 0 and last - first + 1 < _MOST_HEADER_ROWS:
        if numbers[first - 1] + 1 < numbers[first] or not _groups(rows[first - 1], rows[first]):
            break
        first -= 1
    return first, last


def _continues_names(above: list[str], row: list[str], profile: Profile) -> bool:
    words = profile.words_in(row)
    if not words or profile.values_in(row) or row == above or _is_rule(row):
        return False
    if profile.recurring_in(row) or (count_filled(row) == 1 and row[0] and len(row) > 1):
        return False
    if any(map(_IN_BRACKETS.fullmatch, words)) or len(set(words)) > 1:
        return True
    # One word in each column of numbers may as well be a first row of "absent".
    has_label = any(cell not in above for cell in profile.labels_in(row))
    return not has_label and (len(words) > 1 or len(words[0]) <= 4) and len(row) > 1


def _groups(row: list[str], names: list[str]) -> bool:
    """A title or a detail starts at the left; group names stand over the columns they name."""
    if _is_rule(row) or row[0].startswith("#") or any(":" in cell or "：" in cell for cell in row):
        return False
    places = [at for at, cell in enumerate(row) if cell]
    start = next(at for at, cell in enumerate(names) if cell)
    fills_gap = any(not names[at] for at in places) and len(places) > 1
    is_spread = len(places) > 1 and places[-1] > places[0] + 1
    return fills_gap or is_spread or (places[0] > start and len(set(names)) < len(names))


def _note_titles(titles: list[list[str]], profile: Profile, notes: list[Note]) -> None:
    if titles:
        like_data = any(
            count_filled(row) >= profile.usual_count and profile.values_in(row) for row in titles
        )
        text = f"Skipped {counted(len(titles), 'row')} above the table: "
        notes.append(Note(f"{text}{listed(map(row_text, titles), 2)}.", like_data))
