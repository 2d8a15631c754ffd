"""From a grid to the table inside it: named columns of data rows."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...messages import InputError, Note, counted, quoted
from .cells import row_text
from .footer import drop_footnotes, drop_totals
from .grid import Grid, filled, flags
from .header import Header, find_header
from .names import join_header, make_unique
from .profile import Profile

_HEAD_ROWS = 200


def find_table(
    grid: Grid, header_row: int | None, separator: str | None, notes: list[Note]
) -> tuple[list[str], Grid, int]:
    """The names, the data rows, and the number of the header's row."""
    empty = grid.find([""] * len(grid.columns))
    empty_numbers = grid.row_numbers[empty]
    grid = _without_margin(grid.without(empty))
    if not len(grid):
        raise InputError("This file is empty. Upload one that holds a table.")
    head = grid.rows(0, _HEAD_ROWS)
    if separator == " ":
        grid, head = _without_comment_mark(grid, head)
    profile = Profile(head)
    header = find_header(grid, head, profile, header_row, notes)
    names = join_header(header.rows, len(grid.columns))

    body = _drop_repeated_headers(grid.slice(header.data_start), header, notes)
    if not len(body):
        raise InputError(
            f"This file has names ({quoted(row_text(names))}) but no rows of data below them. "
            "Add the rows or, if that row is data, set the header row to 0."
        )
    body = drop_totals(drop_footnotes(body, profile, notes), profile, notes)
    names, body = _align(names, body, header, profile, separator, notes)
    inside = (empty_numbers > body.row_numbers[0]) & (empty_numbers < body.row_numbers[-1])
    if inside.any():
        notes.append(Note(f"Skipped {counted(int(inside.sum()), 'empty row')}.", False))

    used = [at for at, name in enumerate(names) if name or _has_content(body.columns[at])]
    body = Grid([body.columns[at] for at in used], body.row_numbers, body.field_counts)
    return make_unique([names[at] for at in used], notes), body, header.row_number


def _has_content(column: pa.ChunkedArray) -> bool:
    return bool(filled(column[:_HEAD_ROWS]).any() or filled(column).any())


def _without_margin(grid: Grid) -> Grid:
    """Drop the empty columns to the left of everything."""
    margin = next((at for at, column in enumerate(grid.columns) if _has_content(column)), 0)
    return Grid(grid.columns[margin:], grid.row_numbers, grid.field_counts - margin)


def _without_comment_mark(grid: Grid, head: list[list[str]]) -> tuple[Grid, list[list[str]]]:
    """NumPy and gnuplot write their names as a comment: # x y."""
    at = next((at for at, row in enumerate(head) if not row[0].startswith("#")), 0) - 1
    if at < 0 or head[at][0] != "#" or grid.field_counts[at] != grid.field_counts[at + 1] + 1:
        return grid, head
    counts = grid.field_counts.copy()
    counts[at] -= 1
    head = [*head[:at], [*head[at][1:], ""], *head[at + 1 :]]
    return Grid(grid.columns, grid.row_numbers, counts), head


def _drop_repeated_headers(body: Grid, header: Header, notes: list[Note]) -> Grid:
    if not header.rows:
        return body
    found = np.unique(np.concatenate([body.find(row) for row in header.rows]))
    if len(found):
        text = f"Skipped {counted(len(found), 'row')} repeating the header, first in row "
        notes.append(Note(f"{text}{body.row_numbers[found[0]]:,}.", len(body.columns) == 1))
    return body.without(found)


def _align(
    names: list[str],
    body: Grid,
    header: Header,
    profile: Profile,
    separator: str | None,
    notes: list[Note],
) -> tuple[list[str], Grid]:
    """Deal with rows that have more or fewer fields than there are names."""
    width = header.field_count or int(np.bincount(body.field_counts).argmax())
    is_long = np.zeros(len(body), dtype=bool)
    for column in body.columns[width:]:
        is_long |= filled(column)
    usual = int(np.bincount(body.field_counts).argmax())
    if header.rows and usual > width and is_long.mean() > 0.5:
        first = body.columns[0]
        if usual == width + 1 and pc.count_distinct(first).as_py() == len(first):
            names = ["", *names[:-1]]
            text = "The header is one name short, so the first column was read as row names."
            notes.append(Note(text, separator not in (" ", "\t")))
        else:
            text = (
                f"The header has {counted(width, 'name')} but most rows have {usual:,} fields, so "
                "names may stand over the wrong columns. Check the separator and the header row."
            )
            notes.append(Note(text))
        width = usual
        is_long[:] = False
        for column in body.columns[width:]:
            is_long |= filled(column)
    if is_long.any():
        body = _mend_long_rows(body, is_long, width, profile, separator or "", notes)
    needed = max((at + 1 for at, name in enumerate(names) if name), default=width)
    short = body.row_numbers[body.field_counts < min(needed, width)]
    if len(short):
        text = (
            f"Found too few fields in {counted(len(short), 'row')}, first in row {short[0]:,}. "
            "Their last cells were left empty; check that no value has moved to another column."
        )
        notes.append(Note(text))
    return names, body


def _mend_long_rows(
    body: Grid, is_long: np.ndarray, width: int, profile: Profile, separator: str, notes: list[Note]
) -> Grid:
    """Rejoin a last column of text that holds the separator. Other long rows cannot be trusted."""
    first = body.row_numbers[is_long][0]
    found = f"more fields than the others, first in row {first:,}"
    last = body.columns[width - 1]
    earlier_are_values = all(at in profile.value_kinds for at in range(width - 1))
    starts_with_word = flags(pc.match_substring_regex(last, r"^\s*\pL"))
    if width - 1 not in profile.value_kinds and earlier_are_values:
        can_join = starts_with_word[is_long].all()
    else:
        can_join = False
    rows = counted(int(is_long.sum()), "row")
    blanks = [pa.chunked_array([pa.repeat("", len(body))])] * (len(body.columns) - width)
    if can_join:
        joined = pc.binary_join_element_wise(*body.columns[width - 1 :], separator)
        last = pc.if_else(is_long, pc.utf8_rtrim(joined, separator), last)
        notes.append(Note(f"Found {rows} with {found}. The rest was added to the last column."))
        return Grid(
            [*body.columns[: width - 1], last, *blanks], body.row_numbers, body.field_counts
        )
    remedy = "Put quotation marks around values that hold the separator, or choose another one."
    if is_long.sum() > max(2, len(body) / 5) or is_long.all():
        raise InputError(f"This file has {rows} with {found}. {remedy}")
    notes.append(Note(f"Left out {rows} with {found}. {remedy}"))
    return body.without(np.flatnonzero(is_long))
