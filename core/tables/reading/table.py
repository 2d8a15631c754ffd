"""The way from a file to a table."""

import os
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ...limits import MAX_MEGABYTES
from ...messages import InputError, Note, quoted
from .columns import read_columns
from .decoding import ENCODINGS, to_utf8
from .delimited import split_text
from .labels import as_strings
from .layout import find_table
from .workbooks import is_workbook, split_sheet


@dataclass(frozen=True)
class Reading:
    """The choices in force, guessed or given. None where one does not apply to the file."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    day_first: bool | None = None


@dataclass(frozen=True)
class Table:
    """Columns of numbers, dates and text, with a note for everything skipped or repaired."""

    frame: pd.DataFrame
    notes: tuple[Note, ...] = ()
    reading: Reading = Reading()


def read_table(
    source: bytes | str | os.PathLike[str],
    *,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
    day_first: bool | None = None,
    as_text: bool = False,
) -> Table:
    """Read delimited text or a workbook, given as bytes or a path. None means guess.

    `separator=" "` splits at runs of white space. `header_row` counts from 1, and 0 means no
    header. `as_text` gives the same rows and columns, with each cell as written and "" for an
    empty one.
    """
    if decimal not in (None, ".", ","):
        raise InputError(f"{quoted(decimal)} cannot be a decimal mark. Choose a point or a comma.")
    data = _load(source)
    notes: list[Note] = []
    sheets: tuple[str, ...] = ()
    if is_workbook(data):
        if encoding is not None or separator is not None:
            raise InputError("A workbook has no encoding or separator. Leave both to be guessed.")
        is_guessed = sheet is None
        grid, sheet, sheets = split_sheet(data, sheet, as_text)
        if is_guessed and len(sheets) > 1:
            text = (
                f"Read the sheet {quoted(sheet)}, one of {len(sheets):,}. You can choose another."
            )
            notes.append(Note(text, False))
    else:
        if sheet is not None:
            raise InputError("This file is text, so it has no sheets. Leave the sheet unchosen.")
        is_guessed = encoding is None
        utf8, encoding = to_utf8(data, encoding)
        if is_guessed and not encoding.startswith("utf"):
            text = f"Read as {ENCODINGS[encoding]}. If letters look wrong, choose another encoding."
            notes.append(Note(text, False))
        grid, separator = split_text(utf8, separator, notes)

    names, body, header_row = find_table(grid, header_row, separator, notes)
    if as_text:
        frame = pd.DataFrame(dict(zip(names, map(as_strings, body.columns), strict=True)))
    else:
        columns = read_columns(names, body, separator, decimal, day_first)
        frame, decimal, day_first = columns.frame, columns.decimal, columns.day_first
        notes += columns.notes
    reading = Reading(encoding, separator, decimal, header_row, sheet, sheets, day_first)
    return Table(frame, tuple(notes), reading)


def _load(source: bytes | str | os.PathLike[str]) -> bytes:
    limit = MAX_MEGABYTES * 2**20
    if isinstance(source, bytes | bytearray | memoryview):
        data = bytes(source)
    else:
        try:
            with Path(source).open("rb") as file:
                data = file.read(limit + 1)
        except (OSError, ValueError) as error:
            raise InputError(
                f"The file {quoted(source)} cannot be opened. Check its name and permissions."
            ) from error
    if len(data) > limit:
        raise InputError(
            f"This file is larger than the limit of {MAX_MEGABYTES:,} MB. "
            "Keep only the rows and columns you need."
        )
    return data
