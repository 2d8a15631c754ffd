"""Whether a column holds numbers, dates or text."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .dates import Dates, parse_dates
from .distinct import among, matching, plain
from .findings import Finding
from .grid import flags
from .number_spellings import MISSING_NUMBERS, SPREADSHEET_ERRORS
from .numbers import Numbers, parse_numbers

_MIXED = Finding(
    "Columns that mix numbers or dates with much other text were kept as text",
    remedy="To use one as numbers, give it one unit and empty the other cells.",
)
_CODES = Finding("Codes with leading zeros or very many digits were kept as text")

LARGEST_EXACT = 2**53


@dataclass(frozen=True)
class Parsed:
    """A column's numbers or dates; None for text."""

    values: Numbers | Dates | None
    reason_for_text: Finding | None = None


def parse_column(cells: pa.ChunkedArray) -> Parsed:
    reason = None
    if (numbers := parse_numbers(cells)) is not None:
        values = numbers.with_point
        is_read = ~np.isnan(values)
        strays = _strays(cells, ~is_read)
        if _are_few(strays, int(np.count_nonzero(is_read))) and not _are_levels(strays, values):
            is_code = not numbers.marks and not numbers.unit and _are_codes(cells, values)
            return Parsed(None, _CODES) if is_code else Parsed(numbers)
        reason = _MIXED if is_read.sum() >= len(strays) / 2 else None
    if (dates := parse_dates(cells)) is not None:
        is_read = ~np.isnat(dates.values(dates.proven_day_first is not False))
        if _are_few(_strays(cells, ~is_read), int(is_read.sum())):
            return Parsed(dates)
        reason = _MIXED
    return Parsed(None, reason)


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
    if len(strays) <= max(2, len(values) / 50):
        return False
    known = values[~np.isnan(values)]
    return len(np.unique(known)) <= min(6, len(known) / 3)


def _are_codes(cells: pa.ChunkedArray, values: np.ndarray) -> bool:
    if is_zero_padded(cells, 3).any():
        return True
    if not has_huge(values):
        return False
    digits = plain(cells.filter(~np.isnan(values)))
    lengths = pc.min_max(pc.binary_length(digits)).as_py()
    is_even = lengths["max"] - lengths["min"] <= 3 or lengths["min"] >= 15
    return is_even and bool(matching(digits, r"^-?\d+$").all())


def has_huge(values: np.ndarray) -> bool:
    return bool(max(np.fmax.reduce(values), -np.fmin.reduce(values)) >= LARGEST_EXACT)


def is_zero_padded(cells: pa.ChunkedArray, length: int) -> np.ndarray:
    # Text order puts padding, signs and zeros first, which spares most cells the pattern.
    is_padded = flags(
        pc.and_(pc.less(cells, "1"), pc.greater_equal(pc.binary_length(cells), length))
    )
    if is_padded.any():
        is_padded = is_padded.copy()
        is_padded[is_padded] = matching(cells.filter(is_padded), rf"^\s*0\d{{{length - 1},}}\s*$")
    return is_padded
