"""One note for each kind of repair, however many columns needed it."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ...messages import Note, quoted

_MOST_COLUMNS = 5


@dataclass(frozen=True)
class Finding:
    what: str
    changes_results: bool = False
    remedy: str = ""


class Findings:
    def __init__(self, row_numbers: np.ndarray) -> None:
        self._row_numbers = row_numbers
        self._columns: dict[Finding, list[str]] = {}

    def add(self, finding: Finding, column: str, detail: str = "") -> None:
        entry = f"{quoted(column)} ({detail})" if detail else quoted(column)
        self._columns.setdefault(finding, []).append(entry)

    def add_cells(
        self, finding: Finding, column: str, cells: pa.ChunkedArray, where: np.ndarray
    ) -> None:
        """Name the first of the cells marked in `where`, if there are any."""
        if count := int(np.count_nonzero(where)):
            first = int(where.argmax())
            detail = f"{quoted(cells[first].as_py())} in row {self._row_numbers[first]:,}"
            self.add(finding, column, f"{detail} and {count - 1:,} more" if count > 1 else detail)

    def notes(self) -> list[Note]:
        notes = []
        for finding, columns in self._columns.items():
            shown = ", ".join(columns[:_MOST_COLUMNS])
            if len(columns) > _MOST_COLUMNS:
                shown += f" and {len(columns) - _MOST_COLUMNS:,} more"
            text = f"{finding.what}: {shown}. {finding.remedy}".strip()
            notes.append(Note(text, finding.changes_results))
        return notes
