"""Footnotes and totals below the data."""

import re

import numpy as np
import pyarrow.compute as pc

from ...messages import Note, counted, listed
from .cells import count_filled, row_text
from .grid import Grid, flags
from .numbers import parse_numbers
from .profile import Profile

_TAIL_ROWS = 60
_FOOTNOTE = re.compile(r"[:：]|^[#*†©(（\[`=-]|^(source|note|quelle|注|说明|资料|数据来源)", re.I)
_SUM_WORDS = (
    "(grand |sub-? ?|sous-)?total(s|e|es|aux| g[ée]n[ée]ral| geral)?|totaal|sum|summe|somme|suma"
    "|(ins)?gesamt(summe|ergebnis)?|итого|всего|[合总總小共] *[计計]|总 *和|汇 *总"
)
_SUM = re.compile(rf"({_SUM_WORDS}) ?([:：]|[(（].*[)）])?", re.I)
_MAYBE_SUMMARY = re.compile(
    r"(total .*|all|overall|average|avg|mean|moyenne|m[ée]dia|mittelwert|durchschnitt"
    r"|平 *均[值数]?|均值|全 *国)[:：]?",
    re.I,
)


def drop_footnotes(grid: Grid, profile: Profile, notes: list[Note]) -> Grid:
    start = max(0, len(grid) - _TAIL_ROWS)
    rows = grid.rows(start, len(grid))
    numbers, counts = grid.row_numbers[start:], grid.field_counts[start:]
    end = len(rows)
    for at in range(len(rows) - 1, 0, -1):
        row = rows[at]
        is_narrow = count_filled(row) <= profile.usual_count / 2
        values, words = profile.values_in(row), profile.words_in(row)
        is_marked = bool(_FOOTNOTE.search(next(filter(None, row))))
        if values and not (is_marked and (is_narrow or counts[at] != counts[0])):
            break
        if not is_narrow and not words and not is_marked:
            break
        is_set_off = numbers[at] > numbers[at - 1] + 1
        is_cut_short = is_narrow and counts[at] < np.median(counts)
        is_misplaced = is_narrow and bool(words) and 0 in profile.value_kinds
        is_sentence = is_narrow and len(row[0]) > 2 * max(
            map(len, profile.columns[0][:-1]), default=99
        )
        if profile.usual_count == 1 or not (is_narrow or profile.value_kinds):
            is_footnote = is_marked and (is_set_off or bool(words)) and len(row_text(row)) > 2
        else:
            is_footnote = is_marked or is_set_off or is_cut_short or is_misplaced or is_sentence
            is_footnote &= is_narrow or is_set_off or counts[at] != np.median(counts)
        if is_footnote:
            end = at
    if end == len(rows):
        return grid
    dropped = rows[end:]
    like_data = any(profile.values_in(row) or count_filled(row) > 2 for row in dropped)
    text = f"Skipped {counted(len(dropped), 'row')} of notes below the table, from row "
    notes.append(Note(f"{text}{numbers[end]:,}: {listed(map(row_text, dropped), 2)}.", like_data))
    return grid.slice(0, start + end)


def drop_totals(grid: Grid, profile: Profile, notes: list[Note]) -> Grid:
    """Leave out the summary rows at the end, and point out any among the data."""
    end = len(grid)
    while end > max(2, len(grid) - 4) and _is_summary(grid.slice(0, end), profile):
        end -= 1
    if end < len(grid):
        rows = listed(map(row_text, grid.rows(end, len(grid))), 2)
        text = f"Left out {counted(len(grid) - end, 'row')} of totals or averages, from row "
        notes.append(Note(f"{text}{grid.row_numbers[end]:,}: {rows}."))
        grid = grid.slice(0, end)
    if profile.value_kinds and 0 not in profile.value_kinds:
        labels = pc.unique(grid.columns[0])
        sums = labels.filter(
            pc.match_substring_regex(labels, rf"^\s*({_SUM_WORDS})\s*$", ignore_case=True)
        )
        if 0 < len(sums) < len(labels):
            found = grid.row_numbers[flags(pc.is_in(grid.columns[0], sums))]
            text = (
                f"Kept {counted(len(found), 'row')} labelled {listed(sums.to_pylist())} among the "
                f"data, first in row {found[0]:,}. Remove totals from the file before fitting."
            )
            notes.append(Note(text))
    return grid


def _is_summary(grid: Grid, profile: Profile) -> bool:
    """Whether the last row sums up the others: by its label, or else by its arithmetic."""
    (row,) = grid.rows(len(grid) - 1, len(grid))
    at, label = next((at, cell) for at, cell in enumerate(row) if cell)
    is_sum, may_be = _SUM.fullmatch(label), _MAYBE_SUMMARY.fullmatch(label)
    if is_sum or may_be:
        cells = grid.columns[at]
        if not profile.value_kinds or pc.sum(pc.equal(cells, cells[-1])).as_py() > 1:
            return False  # a category like any other
        return bool(is_sum) or any(_summarises(grid, profile, means=True))
    if at == 0 or len(grid) < 4 or profile.labels_in(row):
        return False
    matches = _summarises(grid, profile, means=False)
    is_only_gap = pc.sum(pc.equal(grid.columns[0], "")).as_py() <= 1
    return is_only_gap and bool(matches) and all(matches)


def _summarises(grid: Grid, profile: Profile, means: bool) -> list[bool]:
    """For each number in the last row, whether it is the sum (or mean) of those above."""
    matches = []
    for at in profile.value_kinds:
        numbers = parse_numbers(grid.columns[at])
        if numbers is None:
            continue
        values = numbers.values(numbers.mark or ".")
        above, last = values[:-1][np.isfinite(values[:-1])], values[-1]
        if np.isfinite(last) and np.count_nonzero(above) > 1:
            summaries = [above.sum(), above.mean()] if means else [above.sum()]
            matches.append(bool(np.isclose(last, summaries, rtol=1e-3, atol=0).any()))
    return matches
