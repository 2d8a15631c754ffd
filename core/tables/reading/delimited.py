"""Text to a grid. Arrow splits even rows quickly; Python's csv module splits the rest."""

import csv
import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ...messages import InputError, Note, counted, quoted
from .grid import Grid, check_size, from_lists, from_rows, stack
from .separators import SEPARATORS, guess_separator, split_line

_LONGEST_LINE = 1_000_000
_HEAD_LINES = 200
_TAIL_LINES = 30
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_NO_SEPARATOR = "\x00"  # decoding removed it, so it splits nothing


def split_text(text: bytes, separator: str | None, notes: list[Note]) -> tuple[Grid, str | None]:
    """The cells of UTF-8 text, and the separator used: None for a single column."""
    head_end = _after_lines(text, _HEAD_LINES)
    head = _lines(text[:head_end])
    declared = _SEPARATOR_LINE.fullmatch(head[0]) if head else None
    if declared:
        head[0] = ""
    chosen = separator is not None
    separator = separator or (declared[1] if declared else guess_separator(head))
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError(
            f"{quoted(separator)} cannot be a separator. Choose one character, such as a comma."
        )
    splitter = _Splitter(separator or _NO_SEPARATOR)
    grid = splitter.split(text, head, head_end)
    if chosen and separator and len(grid.columns) == 1 and guess_separator(head):
        name = SEPARATORS.get(separator, separator).lower()
        raise InputError(
            f"The separator {quoted(name)} does not split any line of this file. Choose another."
        )
    if strays := splitter.stray_quotes:
        notes.append(
            Note(
                f"A quotation mark that is never closed was read as plain text on "
                f"{counted(len(strays), 'line')}: {quoted(strays[0])}."
            )
        )
    return grid, separator


def _after_lines(text: bytes, count: int) -> int:
    end = 0
    for _ in range(count):
        start, end = end, text.find(b"\n", end) + 1 or len(text)
        _check_line(end - start)
    return end


def _lines(text: bytes) -> list[str]:
    lines = text.decode().removesuffix("\n").split("\n") if text else []
    _check_line(max(map(len, lines), default=0))
    return lines


def _check_line(length: int) -> None:
    if length > _LONGEST_LINE:
        raise InputError(
            f"One line of this file is longer than the limit of {_LONGEST_LINE:,} characters. "
            "Save the table with each row on a line of its own."
        )


class _Splitter:
    def __init__(self, separator: str) -> None:
        self.separator = separator
        self.stray_quotes: list[str] = []

    def split(self, text: bytes, head: list[str], head_end: int) -> Grid:
        """Titles and footnotes are uneven, so only the middle of a long file goes to Arrow."""
        top = from_rows(self._rows(head))
        if head_end == len(text):
            return top
        tail_start = len(text)
        for _ in range(_TAIL_LINES):
            tail_start = text.rfind(b"\n", head_end, tail_start - 1) + 1 or head_end
        if tail_start > head_end and not self.stray_quotes:
            width = int(np.bincount(top.field_counts[len(top) // 2 :]).argmax())
            middle = self._even_rows(text, head_end, tail_start, width)
            if middle is not None:
                return stack([top, middle, from_rows(self._rows(_lines(text[tail_start:])))])
        self.stray_quotes.clear()  # a cell of several lines may have straddled the head's end
        return from_rows(self._rows(head + _lines(text[head_end:])))

    def _even_rows(self, text: bytes, start: int, stop: int, width: int) -> Grid | None:
        """None unless each line is one row, as the csv module would read it."""
        has_quotes = text.find(b'"', start, stop) >= 0
        if self.separator == " ":
            return None if has_quotes else _split_at_spaces(_lines(text[start:stop]))
        if not self.separator.isascii() or self.separator == _NO_SEPARATOR:
            return None
        if has_quotes and text.find(f'{self.separator} "'.encode(), start, stop) >= 0:
            return None
        names = [str(at) for at in range(max(width, 1))]
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(pa.py_buffer(text)[start:stop]),
                pyarrow.csv.ReadOptions(column_names=names, block_size=4 * _LONGEST_LINE),
                pyarrow.csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()), check_utf8=False
                ),
            )
        except pa.ArrowInvalid:
            return None
        if has_quotes and (
            len(table) != text.count(b"\n", start, stop) or "\n" in table[-1][-1].as_py()
        ):
            return None
        check_size(len(table), width)
        return Grid(table.columns, np.arange(1, len(table) + 1), np.full(len(table), width))

    def _rows(self, lines: list[str]) -> Iterator[list[str]]:
        if self.separator == " ":
            yield from (split_line(line, " ") for line in lines)
            return
        # Spaces are kept as written, unless they stand before an opening quotation mark.
        spaced_quote = f'{self.separator} "'
        skip_spaces = any(spaced_quote in line for line in lines)
        done = 0
        while done < len(lines):
            start = done
            rest = (lines[at] + "\n" for at in range(start, len(lines)))
            reader = csv.reader(
                rest, delimiter=self.separator, strict=True, skipinitialspace=skip_spaces
            )
            try:
                for row in reader:
                    done = start + reader.line_num
                    yield row
            except csv.Error:
                # Left alone, an open quotation mark would swallow the rows below it.
                if lines[done].count('"') % 2:
                    self.stray_quotes.append(lines[done])
                yield split_line(lines[done], self.separator)
                done += 1


def _split_at_spaces(lines: list[str]) -> Grid:
    spaced = pc.replace_substring(pa.array(lines), "\u3000", " ")
    return from_lists(pc.ascii_split_whitespace(pc.ascii_trim_whitespace(spaced)))
