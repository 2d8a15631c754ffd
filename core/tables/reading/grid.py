"""A file's cells as text, before anything is known of what they mean."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...limits import MAX_CELLS, MAX_COLUMNS
from ...messages import InputError

_ROWS = pa.list_(pa.string())
_BATCH = 2_000  # short-lived batches keep Python's lists, and its garbage collector, small


@dataclass(frozen=True)
class Grid:
    """Equally long columns of text, with "" for an empty cell."""

    columns: list[pa.ChunkedArray]
    row_numbers: np.ndarray  # from 1, as a spreadsheet shows them
    field_counts: np.ndarray  # how many fields each row had before it was padded

    def __len__(self) -> int:
        return len(self.row_numbers)

    def rows(self, start: int, stop: int) -> list[list[str]]:
        """A few rows, without the cells' padding."""
        columns = [column[start:stop].to_pylist() for column in self.columns]
        return [[cell.strip() for cell in row] for row in zip(*columns, strict=True)]

    def slice(self, start: int, stop: int | None = None) -> "Grid":
        columns = [column[start:stop] for column in self.columns]
        return Grid(columns, self.row_numbers[start:stop], self.field_counts[start:stop])

    def without(self, positions: np.ndarray) -> "Grid":
        if not len(positions):
            return self
        keep = np.ones(len(self), dtype=bool)
        keep[positions] = False
        start, count = int(keep.argmax()), int(keep.sum())
        if keep[start : start + count].all():
            return self.slice(start, start + count)
        mask = pa.array(keep)
        columns = [column.filter(mask) for column in self.columns]
        return Grid(columns, self.row_numbers[keep], self.field_counts[keep])

    def find(self, row: list[str]) -> np.ndarray:
        """The positions of the rows that equal `row`, padding aside."""
        found = np.arange(len(self))
        for column, cell in zip(self.columns, row, strict=True):
            if not len(found):
                break
            cells = column if len(found) == len(self) else column.take(found)
            found = found[flags(pc.equal(pc.utf8_trim_whitespace(cells), cell))]
        return found


def flags(mask: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return np.asarray(mask.fill_null(False))


def filled(cells: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return flags(pc.not_equal(pc.utf8_trim_whitespace(cells), ""))


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Keep only the columns you need, with one row for each observation."
        )
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"The table spans {rows:,} rows and {columns:,} columns, and the limit is "
            f"{MAX_CELLS:,} cells. Keep only the rows and columns you need."
        )


def from_rows(rows: Iterable[list[str]]) -> Grid:
    """Pad rows of any length to the longest."""
    rows, batches = iter(rows), []
    while batch := list(islice(rows, _BATCH)):
        check_size(len(batch), max(map(len, batch)))
        batches.append(pa.array(batch, _ROWS))
    return from_lists(pa.chunked_array(batches, _ROWS).combine_chunks())


def from_lists(rows: pa.ListArray) -> Grid:
    offsets = rows.offsets.to_numpy()
    counts = np.diff(offsets)
    width = int(counts.max(initial=1))
    check_size(len(rows), width)
    cells = pa.concat_arrays([rows.values, pa.array([""])])
    columns = [
        pa.chunked_array([cells.take(np.where(at < counts, offsets[:-1] + at, len(cells) - 1))])
        for at in range(width)
    ]
    return Grid(columns, np.arange(1, len(rows) + 1), counts)


def stack(grids: list[Grid]) -> Grid:
    """One grid below the other, with rows numbered anew."""
    width, height = max(len(grid.columns) for grid in grids), sum(map(len, grids))
    check_size(height, width)

    def chunks(grid: Grid, at: int) -> list[pa.Array]:
        return grid.columns[at].chunks if at < len(grid.columns) else [pa.repeat("", len(grid))]

    columns = [
        pa.chunked_array([chunk for grid in grids for chunk in chunks(grid, at)], pa.string())
        for at in range(width)
    ]
    counts = np.concatenate([grid.field_counts for grid in grids])
    return Grid(columns, np.arange(1, height + 1), counts)
