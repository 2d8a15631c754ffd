"""CSV that Excel opens right, with no cell of text run as a formula."""

import csv

import pandas as pd
from pandas.api import types

# The quote is guarded too, so that two different texts never come out the same.
_RISKY = r"^[\s\x{3000}]*[=+\-@＝＋－＠]|^['\t\r\n]"
_NUMBER = r"^\s*[+-]?[$€£¥]?[\d.,' ]*\d\.?([eE][+-]?\d+)? ?[%$€£¥]?\s*$"


def guarded(texts: pd.Series) -> pd.Series:
    """Text that a spreadsheet would run gets a quote in front. Signed numbers stay numbers."""
    texts = texts.astype("str")
    risky = texts.str.contains(_RISKY)
    if risky.any():
        risky &= ~texts.str.match(_NUMBER) | texts.str.startswith("'")
    return texts.mask(risky, "'" + texts[risky])


def to_csv(frame: pd.DataFrame, decimal: str = ".") -> bytes:
    """With a decimal comma, fields are parted by semicolons, as Excel expects where that is used."""
    safe = {
        name: column if types.is_numeric_dtype(column) else guarded(column)
        for name, (_, column) in zip(guarded(frame.columns.to_series()), frame.items(), strict=True)
    }
    text = pd.DataFrame(safe).to_csv(
        index=False,
        sep=";" if decimal == "," else ",",
        decimal=decimal,
        lineterminator="\r\n",
        # Quotes keep text in one cell even for an Excel that expects the other separator.
        quoting=csv.QUOTE_MINIMAL if decimal == "," else csv.QUOTE_NONNUMERIC,
    )
    return text.encode("utf-8-sig")
