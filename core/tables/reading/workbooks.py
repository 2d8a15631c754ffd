"""A sheet of an Excel or OpenDocument workbook to a grid."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...limits import MAX_CELLS, MAX_MEGABYTES
from ...messages import InputError, listed, quoted
from .grid import Grid, check_size, from_rows
from .number_spellings import EITHER_MARK

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_EITHER_MARK = re.compile(EITHER_MARK)
_COLUMN_OF_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})\d+"[^>/]*>')
_ROW_OF_FILLED_CELL = re.compile(rb' r="[A-Z]{1,3}(\d{4,9})"[^>/]*>')
_COVER_ROWS = 40
_LARGEST_SPAN = MAX_CELLS // 4  # calamine takes 32 bytes for each cell of the span, filled or not


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def sheet_names(data: bytes) -> tuple[str, ...]:
    """A workbook's sheets; empty for anything else."""
    if not is_workbook(data):
        return ()
    try:
        with _opened(data) as workbook:
            return _worksheets(workbook)
    except InputError:
        return ()


def split_sheet(data: bytes, sheet: str | None, as_text: bool) -> tuple[Grid, str, tuple[str, ...]]:
    """The cells of a sheet (by default the first with a table), its name, and all the names."""
    with _opened(data) as workbook:
        names = _worksheets(workbook)
        if sheet is not None and sheet not in names:
            raise InputError(
                f"This workbook has no sheet {quoted(sheet)}. Choose one of {listed(names)}."
            )
        hidden = {s.name for s in workbook.sheets_metadata if s.visible != SheetVisibleEnum.Visible}
        candidates = sorted(names, key=hidden.__contains__) if sheet is None else [sheet]
        if (cells := _first_table(workbook, candidates)) and cells.end:
            check_size(cells.end[0] + 1, cells.end[1] + 1)
            rows = cells.to_python(skip_empty_area=False, preserve_errors=True)
            grid = from_rows([_text(cell, as_text) for cell in row] for row in rows)
            return grid, cells.name, names
    if sheet is None:
        raise InputError("This workbook is empty. Upload one that holds a table.")
    raise InputError(f"The sheet {quoted(sheet)} is empty. Choose another sheet.")


def _first_table(workbook: CalamineWorkbook, names: list[str]) -> CalamineSheet | None:
    """Pass over cover sheets, which have one column or no numbers, unless all are like that."""
    first = None
    for name in names:
        cells = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if cells.end is None:
            continue
        first = first or cells
        rows = cells.to_python(nrows=_COVER_ROWS)
        with_numbers = sum(any(isinstance(cell, int | float) for cell in row) for row in rows)
        if cells.width > 1 and (with_numbers > 1 or cells.height > _COVER_ROWS):
            return cells
    return first


def _worksheets(workbook: CalamineWorkbook) -> tuple[str, ...]:
    return tuple(s.name for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet)


@contextmanager
def _opened(data: bytes) -> Iterator[CalamineWorkbook]:
    try:
        if data.startswith(_ZIP):
            _check_unpacked(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            yield workbook
    except InputError:
        raise
    except PasswordError as error:
        raise InputError(
            "This workbook is protected by a password. Save a copy without one."
        ) from error
    except (
        *(CalamineError, zipfile.BadZipFile, zlib.error),
        *(OSError, EOFError, RuntimeError, ValueError, OverflowError),
    ) as error:
        raise InputError(
            "This file is a damaged workbook, or an archive or document of another kind. "
            "Unpack it, or save the table again as CSV or as an Excel workbook."
        ) from error


def _check_unpacked(data: bytes) -> None:
    """Refuse what would exhaust memory inside calamine, where it cannot be caught."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        megabytes = sum(part.file_size for part in archive.infolist()) / 2**20
        if megabytes > MAX_MEGABYTES:
            raise InputError(
                f"This workbook unpacks to {megabytes:,.0f} MB, and the limit is "
                f"{MAX_MEGABYTES:,} MB. Save the sheet you need as CSV."
            )
        for part in archive.infolist():
            with archive.open(part) as stream:
                content = stream.read(part.file_size + 1)  # fails if the size was understated
            if "worksheets/" in part.filename:
                _check_span(content)


def _check_span(xml: bytes) -> None:
    height = max(map(int, set(_ROW_OF_FILLED_CELL.findall(xml))), default=0)
    if not height:
        return
    width = max(
        sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
        for letters in set(_COLUMN_OF_FILLED_CELL.findall(xml))
    )
    if height * width > _LARGEST_SPAN:
        raise InputError(
            f"A sheet of this workbook spans {height:,} rows and {width:,} columns, which is too "
            "many cells. Delete any stray cells far from the table, or save the table as CSV."
        )


def _text(cell: object, as_text: bool) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A fourth decimal says that the point of a true number is no thousands mark.
        is_doubtful = not as_text and text[-4:-3] == "." and _EITHER_MARK.match(text)
        return text + "0" if is_doubtful else text
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' if cell.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return cell.value if isinstance(cell, CellError) else str(cell)
