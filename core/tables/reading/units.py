"""The currency, unit and scale written beside a column's numbers."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .distinct import distinct
from .grid import flags
from .number_spellings import CHINESE_SCALES, LETTER_SCALES

_ORDINALS = {"st", "nd", "rd", "th"}


@dataclass(frozen=True)
class Units:
    name: str  # the column's one unit, or ""
    is_everywhere: bool
    is_readable: np.ndarray  # false for a cell in some other unit
    powers: np.ndarray  # of ten

    @property
    def exponents(self) -> pa.Array:
        return pc.binary_join_element_wise("e", pc.cast(pa.array(self.powers), pa.string()), "")


def read_units(found: pa.StructArray, counts: np.ndarray) -> Units:
    """`found` holds the parts of each distinct number, and `counts` how often it occurs."""
    parts = [found.field(name) for name in ("currency", "scale", "unit")]
    spellings, positions = distinct(pc.binary_join_element_wise(*parts, "\t"))
    affixes = [spelling.split("\t") for spelling in spellings.to_pylist()]
    suffixes = {unit for _, _, unit in affixes}
    # Alone, K may be kelvins and B a seat; they scale beside a currency or beside each other.
    letters_scale = suffixes <= {"", *LETTER_SCALES} and (
        any(currency for currency, _, _ in affixes) or (len(suffixes) > 1 and suffixes != {"", "B"})
    )
    names, powers = [], []
    for currency, scale, unit in affixes:
        is_scale = letters_scale and unit in LETTER_SCALES
        powers.append(LETTER_SCALES[unit] if is_scale else CHINESE_SCALES.get(scale, 0))
        names.append(currency + ("" if is_scale else unit))

    keys = [_key(name) for name in names]
    totals: Counter[str] = Counter()
    for key, count in zip(keys, np.bincount(positions, counts, len(keys)), strict=True):
        totals[key] += int(count)
    bare = totals.pop("", 0)
    main = max(totals, key=totals.__getitem__, default="")
    # Among bare numbers, a rare letter (12a, 5more) is more likely a code than a unit.
    if totals[main] < bare and main.isalpha() and main.isascii():
        main = ""
    is_readable = np.array([key in ("", main) for key in keys], dtype=bool)[positions]
    cell_powers = np.array(powers, dtype=int)[positions]
    is_readable &= (cell_powers == 0) | flags(pc.equal(found.field("exponent"), ""))
    name = names[keys.index(main)] if main else ""
    return Units(name, not (main and bare), is_readable, cell_powers)


def _key(unit: str) -> str:
    """KG is kg and years is year, but ms is not m."""
    unit = unit.rstrip(".")
    if unit in _ORDINALS:
        return "th"
    return unit.lower().removesuffix("s") if len(unit) > 2 else unit.lower()
