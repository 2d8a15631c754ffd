"""Decide whether each column holds numbers, dates or labels, and say what that cost."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...messages import Note, quoted
from .date_order import choose_orders
from .date_spellings import FIRST_SHORT_YEAR
from .dates import Dates, dates_in_numbers, parse_dates
from .decimal_marks import choose_marks
from .distinct import among, matching, plain
from .findings import Finding, Findings
from .grid import Grid, flags
from .labels import MARKED_GAPS, read_labels
from .number_spellings import MISSING_NUMBERS, SPREADSHEET_ERRORS
from .numbers import Numbers, parse_numbers

_STRAYS = Finding("Cells that are not numbers were read as gaps", True)
_STRAY_DATES = Finding("Cells that are not dates were read as gaps", True)
_INFINITIES = Finding("Infinite values were read as gaps", True)
_MIXED = Finding(
    "Columns that mix numbers or dates with much other text were kept as text",
    remedy="To use one as numbers, give it one unit and empty the other cells.",
)
_CODES = Finding("Codes with leading zeros or very many digits were kept as text")
_PADDED = Finding("Numbers were read without their leading zeros")
_ROUNDED = Finding("Whole numbers of more than 15 digits were rounded", True)
_UNITS = Finding("Numbers were read at face value, without their unit")
_SOME_UNITS = Finding("Only some cells have a unit, and the others were taken to share it", True)
_SCALED = Finding("Numbers written with a scale such as 万 or M were multiplied out")
_NUMBERS_AS_DATES = Finding("Whole numbers that spell dates were read as dates")
_SHORT_YEARS = Finding(
    f"Two-digit years were read as {FIRST_SHORT_YEAR} to {FIRST_SHORT_YEAR + 99}", True
)
_ONE_ZONE = Finding("Times were kept as written, without their time zone")
_ZONES = Finding("Times in several time zones were converted to UTC")
_EMPTY = Finding("These columns have no values")

_LARGEST_EXACT = 2**53
_ROWS_WORTH_THREADS = 50_000


@dataclass(frozen=True)
class Columns:
    frame: pd.DataFrame
    decimal: str | None
    day_first: bool | None
    notes: list[Note]


@dataclass(frozen=True)
class _Parsed:
    """A column's values if it is not text, and which cells gave none."""

    values: Numbers | Dates | None
    reason_for_text: Finding | None = None


def read_columns(
    names: list[str], body: Grid, separator: str | None, decimal: str | None, day_first: bool | None
) -> Columns:
    findings = Findings(body.row_numbers)
    if len(body) < _ROWS_WORTH_THREADS:
        parsed = list(map(_parse, body.columns))
    else:
        with ThreadPoolExecutor(min(4, pa.cpu_count())) as pool:  # Arrow releases the GIL
            parsed = list(pool.map(_parse, body.columns))
    by_name = dict(zip(names, parsed, strict=True))
    numbers = {name: p.values for name, p in by_name.items() if isinstance(p.values, Numbers)}
    dates = {name: p.values for name, p in by_name.items() if isinstance(p.values, Dates)}
    marks, decimal = choose_marks(numbers, decimal, separator, findings)
    orders = choose_orders(dates, day_first, separator == ";" or decimal == ",", findings)

    columns = {}
    for name, cells in zip(names, body.columns, strict=True):
        if name in numbers:
            columns[name] = _finish_numbers(name, cells, numbers[name], marks[name], findings)
        elif name in dates:
            columns[name] = _finish_dates(
                name, cells, dates[name], orders.get(name, True), findings
            )
        else:
            if reason := by_name[name].reason_for_text:
                findings.add(reason, name)
            columns[name] = read_labels(name, cells, findings)
    if day_first is None or not orders:
        day_first = next(iter(orders.values()), None)
    frame = pd.DataFrame(columns, copy=False)
    return Columns(frame, decimal if numbers else None, day_first, findings.notes())


def _parse(cells: pa.ChunkedArray) -> _Parsed:
    reason = None
    if (numbers := parse_numbers(cells)) is not None:
        values = numbers.with_point
        is_read = ~np.isnan(values)
        strays = _strays(cells, ~is_read)
        if _are_few(strays, int(is_read.sum())) and not _are_levels(strays, values[is_read]):
            is_code = not numbers.marks and not numbers.unit and _are_codes(cells, values)
            return _Parsed(None, _CODES) if is_code else _Parsed(numbers)
        reason = _MIXED if is_read.sum() >= len(strays) / 2 else None
    if (dates := parse_dates(cells)) is not None:
        is_read = ~np.isnat(dates.values(dates.proven_day_first is not False))
        if _are_few(_strays(cells, ~is_read), int(is_read.sum())):
            return _Parsed(dates)
        reason = _MIXED
    return _Parsed(None, reason)


def _strays(cells: pa.ChunkedArray, is_unread: np.ndarray) -> pa.ChunkedArray:
    if not is_unread.any():
        return cells[:0]
    unread = plain(cells.filter(is_unread))
    return unread.filter(~among(unread, MISSING_NUMBERS | SPREADSHEET_ERRORS))


def _are_few(strays: pa.ChunkedArray, read: int) -> bool:
    """Up to a fifth of the cells, or up to half if they are all one or two words."""
    if len(strays) * 4 <= read:
        return True
    words = pc.unique(strays)
    return len(strays) <= read > 1 and len(words) <= 2 and not matching(words, r"\d").any()


def _are_levels(strays: pa.ChunkedArray, values: np.ndarray) -> bool:
    """In 0, 1, 2, 3+ the last is a category, not a slip."""
    return len(strays) > max(2, len(values) / 50) and len(np.unique(values)) <= min(
        6, len(values) / 3
    )


def _are_codes(cells: pa.ChunkedArray, values: np.ndarray) -> bool:
    if _is_zero_padded(cells, 3).any():
        return True
    if not (np.abs(values) >= _LARGEST_EXACT).any():
        return False
    digits = plain(cells.filter(~np.isnan(values)))
    lengths = pc.min_max(pc.binary_length(digits)).as_py()
    is_even = lengths["max"] - lengths["min"] <= 3 or lengths["min"] >= 15
    return is_even and bool(matching(digits, r"^-?\d+$").all())


def _is_zero_padded(cells: pa.ChunkedArray, length: int) -> np.ndarray:
    # Text order puts padding, signs and zeros first, which spares most cells the pattern.
    is_padded = flags(
        pc.and_(pc.less(cells, "1"), pc.greater_equal(pc.binary_length(cells), length))
    )
    if is_padded.any():
        is_padded = is_padded.copy()
        is_padded[is_padded] = matching(cells.filter(is_padded), rf"^\s*0\d{{{length - 1},}}\s*$")
    return is_padded


def _note_gaps(
    name: str, cells: pa.ChunkedArray, is_unread: np.ndarray, stray: Finding, findings: Findings
) -> None:
    if not is_unread.any():
        return
    unread = plain(cells.filter(is_unread))
    is_marked, is_stray = is_unread.copy(), is_unread.copy()
    is_missing = among(unread, MISSING_NUMBERS)
    is_marked[is_unread] = is_missing & flags(pc.not_equal(unread, ""))
    is_stray[is_unread] = ~is_missing
    findings.add_cells(MARKED_GAPS, name, cells, is_marked)
    findings.add_cells(stray, name, cells, is_stray)
    if is_unread.all():
        findings.add(_EMPTY, name)


def _finish_numbers(
    name: str, cells: pa.ChunkedArray, numbers: Numbers, mark: str, findings: Findings
) -> np.ndarray:
    values = numbers.values(mark)
    _note_gaps(name, cells, np.isnan(values), _STRAYS, findings)
    if (is_infinite := np.isinf(values)).any():
        findings.add_cells(_INFINITIES, name, cells, is_infinite)
        values = np.where(is_infinite, np.nan, values)
    if numbers.unit:
        findings.add(
            _UNITS if numbers.is_unit_everywhere else _SOME_UNITS, name, quoted(numbers.unit)
        )
    if numbers.is_scaled:
        findings.add(_SCALED, name)
    is_bare = not (numbers.marks or numbers.unit or numbers.doubtful or numbers.is_scaled)
    if is_bare and (dates := dates_in_numbers(name, values)) is not None:
        findings.add(_NUMBERS_AS_DATES, name)
        return dates
    is_huge = np.abs(values) >= _LARGEST_EXACT
    if is_bare:
        findings.add_cells(_PADDED, name, cells, _is_zero_padded(cells, 2))
        if is_huge.any():
            findings.add_cells(_ROUNDED, name, cells, is_huge & matching(cells, r"\d{16}"))
    is_whole = not is_huge.any() and bool((values == np.rint(values)).all())
    return values.astype(np.int64) if is_whole else values


def _finish_dates(
    name: str, cells: pa.ChunkedArray, dates: Dates, day_first: bool, findings: Findings
) -> np.ndarray:
    values = dates.values(day_first)
    _note_gaps(name, cells, np.isnat(values), _STRAY_DATES, findings)
    if dates.has_short_years:
        findings.add(_SHORT_YEARS, name)
    if dates.zones:
        findings.add(_ONE_ZONE if dates.zones == 1 else _ZONES, name)
    return values
