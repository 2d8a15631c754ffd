"""Reading a large CSV with every option guessed, against pandas told what it needs."""

import io
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from core.tables.reading import read_table

from .timing import Comparison, compare

ROWS = 1_000_000


def run() -> Iterator[Comparison]:
    clean = _clean_csv()
    yield _against_pandas("Read a clean 1,000,000 × 10 CSV", clean, ",", ".", goal=1)
    continental = clean.translate(bytes.maketrans(b",.", b";,"))
    job = "Read it with semicolons and decimal commas"
    yield _against_pandas(job, continental, ";", ",", goal=0.5)


def _clean_csv() -> bytes:
    """Seven columns of decimals, two of whole numbers and one of labels."""
    random = np.random.default_rng(0)
    columns: dict[str, np.ndarray] = {
        f"x{at}": random.normal(50, 30, ROWS).round(4) for at in range(7)
    }
    columns["year"] = random.integers(1950, 2025, ROWS)
    columns["count"] = random.integers(0, 100_000, ROWS)
    columns["region"] = random.choice(["north", "south", "east", "west"], ROWS)
    file = io.BytesIO()
    pyarrow.csv.write_csv(pa.table(columns), file, pyarrow.csv.WriteOptions(quoting_style="none"))
    return file.getvalue()


def _against_pandas(job: str, data: bytes, separator: str, decimal: str, goal: float) -> Comparison:
    def ours() -> pd.DataFrame:
        return read_table(data).frame

    def peer() -> pd.DataFrame:
        return pd.read_csv(io.BytesIO(data), sep=separator, decimal=decimal)

    pd.testing.assert_frame_equal(ours(), peer(), rtol=1e-14, atol=0)
    return compare(job, ours, peer, peer_name="pandas.read_csv", goal=goal, repeats=3)
