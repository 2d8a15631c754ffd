"""Give each column its values, and say what was lost or assumed on the way."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...messages import Note, quoted
from .column_types import LARGEST_EXACT, has_huge, is_zero_padded, parse_column
from .date_order import choose_orders
from .date_spellings import FIRST_SHORT_YEAR
from .dates import Dates, dates_in_numbers, months_in_numbers
from .decimal_marks import choose_marks
from .distinct import among, matching, plain
from .findings import Finding, Findings
from .grid import Grid, flags
from .labels import MARKED_GAPS, read_labels
from .number_spellings import MISSING_NUMBERS
from .numbers import Numbers

_STRAYS = Finding("Cells that are not numbers were read as gaps", True)
_STRAY_DATES = Finding("Cells that are not dates were read as gaps", True)
_INFINITIES = Finding("Infinite values were read as gaps", True)
_PADDED = Finding("Numbers were read without their leading zeros")
_ROUNDED = Finding("Whole numbers of more than 15 digits were rounded", True)
_UNITS = Finding("Numbers were read at face value, without their unit")
_SOME_UNITS = Finding("Only some cells have a unit, and the others were taken to share it", True)
_SCALED = Finding("Numbers written with a scale such as 万 or M were multiplied out")
_NUMBERS_AS_DATES = Finding("Numbers that spell dates were read as dates")
_SHORT_YEARS = Finding(
    f"Two-digit years were read as {FIRST_SHORT_YEAR} to {FIRST_SHORT_YEAR + 99}", True
)
_ONE_ZONE = Finding("Times were kept as written, without their time zone")
_ZONES = Finding("Times in several time zones were converted to UTC")
_EMPTY = Finding("These columns have no values")

_ROWS_WORTH_THREADS = 50_000


@dataclass(frozen=True)
class Columns:
    frame: pd.DataFrame
    decimal: str | None
    day_first: bool | None
    notes: list[Note]


def read_columns(
    names: list[str], body: Grid, separator: str | None, decimal: str | None, day_first: bool | None
) -> Columns:
    findings = Findings(body.row_numbers)
    if len(body) < _ROWS_WORTH_THREADS:
        parsed = list(map(parse_column, body.columns))
    else:
        with ThreadPoolExecutor(min(4, pa.cpu_count())) as pool:  # Arrow releases the GIL
            parsed = list(pool.map(parse_column, body.columns))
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
    is_gap = np.isnan(values)
    if (months := months_in_numbers(name, cells, is_gap)) is not None:
        findings.add(_NUMBERS_AS_DATES, name)
        _note_gaps(name, cells, is_gap, _STRAY_DATES, findings)
        return months
    _note_gaps(name, cells, is_gap, _STRAYS, findings)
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
    if numbers.marks and (values[:100] % 1).any():  # spares most columns the passes below
        return values
    is_huge = has_huge(values)
    if is_bare and np.fmin.reduce(values) < 10:
        findings.add_cells(_PADDED, name, cells, is_zero_padded(cells, 2))
    if is_bare and is_huge:
        is_rounded = (np.abs(values) >= LARGEST_EXACT) & matching(cells, r"\d{16}")
        findings.add_cells(_ROUNDED, name, cells, is_rounded)
    if is_huge or is_gap.any() or is_infinite.any():
        return values
    whole = values.astype(np.int64)
    return whole if np.array_equal(whole, values) else values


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
