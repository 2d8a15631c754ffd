"""A column of text to dates, under each order of day and month."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .date_spellings import DAY_AND_CLOCK, is_date, parse_day
from .distinct import distinct, matching, plain, sample
from .number_spellings import is_missing

_ISO = r"^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?$"
_SCHOOL_YEAR = re.compile(r"\d\d(\d\d)[-/](\d\d)")
_DATE_NAME = re.compile(r"(?<![a-z])(date|datum|fecha)(?![a-z])|日期", re.IGNORECASE)
_MONTH_NAME = re.compile("month|period|monat|mois|年月|月份|时间|時間", re.IGNORECASE)
# Two digits for the month, since a spreadsheet turns 2024.10 into 2024.1.
_YEAR_AND_MONTH = r"^\s*(?P<year>(?:19|20)\d\d)(?P<month>\.?(?:0[1-9]|1[0-2]))\s*$"
_MICROSECONDS = "datetime64[us]"


@dataclass(frozen=True)
class Dates:
    """NaT wherever the cell is not a date in that order."""

    day_first: np.ndarray
    month_first: np.ndarray
    has_order: bool = False  # written as 03/04/2020, not as 2020-04-03
    has_dots: bool = False
    has_short_years: bool = False
    zones: int = 0

    @property
    def proven_day_first(self) -> bool | None:
        """The order that makes more cells into dates."""
        lead = int(np.isnat(self.month_first).sum() - np.isnat(self.day_first).sum())
        return lead > 0 if lead else None

    def values(self, day_first: bool) -> np.ndarray:
        return self.day_first if day_first else self.month_first


def parse_dates(cells: pa.ChunkedArray) -> Dates | None:
    """None unless about half the cells are dates."""
    few = sample(cells)
    texts = _present(few) or _present(pc.unique(cells)[:200])
    probed = texts[:: 1 + len(texts) // 20]
    if not texts or sum(map(is_date, probed)) < len(probed) / 2 or _are_school_years(texts):
        return None
    if matching(few, _ISO).all():
        try:
            values = pc.cast(cells, pa.timestamp("us")).to_numpy()
            return Dates(values, values)
        except pa.ArrowInvalid:
            pass  # a gap or another spelling, outside the sample
    spellings, positions = distinct(cells)
    parts = pc.extract_regex(
        pc.replace_substring(pc.utf8_lower(plain(spellings)), "\n", " "), DAY_AND_CLOCK
    )
    day_texts, day_at = distinct(parts.field("day"))
    clocks, clock_at = distinct(parts.field("clock"))
    zones, zone_at = distinct(parts.field("zone"))
    days = [parse_day(text) for text in day_texts.to_pylist()]
    times = np.array([_since_midnight(text) for text in clocks.to_pylist()], "m8[us]")[clock_at]
    offsets = [_minutes_east(text) for text in zones.to_pylist()]
    written = {offset for offset, zone in zip(offsets, zones.to_pylist(), strict=True) if zone}
    if len(written) > 1:
        times = times - np.array(offsets, "m8[m]")[zone_at]
    day_first, month_first = (
        (np.array([day[order] for day in days], _MICROSECONDS)[day_at] + times)[positions]
        for order in (0, 1)
    )
    return Dates(
        day_first,
        month_first,
        has_order=any(day.has_order for day in days),
        has_dots=bool(matching(day_texts, r"^\d+\.").any()),
        has_short_years=any(day.short_year for day in days),
        zones=len(written),
    )


def dates_in_numbers(name: str, values: np.ndarray) -> np.ndarray | None:
    """Read 20240105 as a date, and a spreadsheet's 45296 too if the column is named as one."""
    if not (np.isnan(values[0]) or 20_000 < values[0] < 60_000 or 19e6 < values[0] < 21e6):
        return None
    is_known = np.isfinite(values)
    known = values[is_known]
    if not len(known) or (known % 1).any():
        return None
    whole = known.astype(np.int64) if known.max() < 21e6 and known.min() > 0 else np.zeros(1, int)
    dates = np.full(len(values), np.datetime64("NaT", "us"))
    is_named = _DATE_NAME.search(re.sub("(?<=[a-z])(?=[A-Z])", " ", name))
    if is_named and whole.min() > 20_000 and whole.max() < 60_000:
        dates[is_known] = np.datetime64("1899-12-30") + whole.astype("m8[D]")
        return dates
    month, day = whole // 100 % 100, whole % 100
    if whole.min() < 19e6 or not ((month >= 1) & (month <= 12)).all():
        return None
    months = ((whole // 10_000 - 1970) * 12 + month - 1).astype("M8[M]")
    days = months.astype("M8[D]") + (day - 1).astype("m8[D]")
    if (days.astype("M8[M]") != months).any():
        return None
    dates[is_known] = days
    return dates


def months_in_numbers(name: str, cells: pa.ChunkedArray, is_gap: np.ndarray) -> np.ndarray | None:
    """Read 2024.01 and 202401 as months, if the column is named as a date or a month."""
    if not (_DATE_NAME.search(name) or _MONTH_NAME.search(name)) or is_gap.all():
        return None
    parts = pc.extract_regex(cells.filter(~is_gap), _YEAR_AND_MONTH).combine_chunks()
    if parts.null_count:
        return None
    years = parts.field("year").cast(pa.int64()).to_numpy()
    months = pc.utf8_ltrim(parts.field("month"), ".").cast(pa.int64()).to_numpy()
    dates = np.full(len(cells), np.datetime64("NaT", "us"))
    dates[~is_gap] = ((years - 1970) * 12 + months - 1).astype("M8[M]")
    return dates


def _present(cells: pa.ChunkedArray | pa.Array) -> list[str]:
    return [text for text in dict.fromkeys(plain(cells).to_pylist()) if not is_missing(text)]


def _are_school_years(texts: list[str]) -> bool:
    """2010-11 followed by 2011-12 is no run of months."""
    spans = [_SCHOOL_YEAR.fullmatch(text) for text in texts]
    return len(spans) > 1 and all(s and (int(s[1]) + 1) % 100 == int(s[2]) for s in spans)


def _since_midnight(clock: str) -> int | None:
    """In microseconds; None for a time that no clock shows."""
    fields = [float(text) for text in re.findall(r"[\d.]+", clock.replace(",", "."))]
    hours, minutes, seconds = [*fields, 0, 0, 0][:3]
    if hours > 24 or minutes > 59 or seconds >= 61:
        return None
    if "pm" in clock or "下午" in clock:
        hours = hours % 12 + 12
    elif "am" in clock or "上午" in clock:
        hours %= 12
    return round((hours * 3600 + minutes * 60 + seconds) * 1e6)


def _minutes_east(zone: str) -> int:
    match = re.search(r"([-+])(\d\d):?(\d\d)?", zone)
    return int(f"{match[1]}1") * (int(match[2]) * 60 + int(match[3] or 0)) if match else 0
