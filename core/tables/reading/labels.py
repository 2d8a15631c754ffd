"""A column of text to labels, with one spelling for each."""

import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...messages import quoted
from .distinct import among, distinct, matching, plain
from .findings import Finding, Findings
from .grid import flags
from .number_spellings import MISSING_LABELS

MARKED_GAPS = Finding("Marks for a missing value were read as gaps")
_MERGED = Finding("Labels that differ only in case or form were merged", True)
_UNPADDED = Finding("Labels that differ only in spacing were merged")
_KEPT_APART = Finding(
    "Short codes that differ only in case were kept apart",
    remedy="If they mean the same, spell them alike in the file.",
)
_ANSWERS = {"y", "n", "no", "si", "ja", "ok", "m", "f", "t"}


def as_strings(cells: pa.Array | pa.ChunkedArray) -> pd.Series:
    return pd.Series(pd.array(cells.cast(pa.large_string()), dtype="str"))


def read_labels(name: str, cells: pa.ChunkedArray, findings: Findings) -> pd.Series:
    written, positions = distinct(cells)
    labels = _tidy(written)
    is_gap = among(labels, MISSING_LABELS)
    if is_gap.any():
        is_gap &= ~_is_real_label(labels, is_gap)
        is_marked = is_gap & flags(pc.not_equal(labels, ""))
        findings.add_cells(MARKED_GAPS, name, cells, is_marked[positions])

    keys, key_at = distinct(pc.utf8_rtrim(pc.utf8_lower(plain(labels)), "."))
    sources = np.arange(len(labels))
    is_shared = (np.bincount(key_at[~is_gap], minlength=len(keys)) > 1)[key_at] & ~is_gap
    if is_shared.any():
        counts = np.bincount(positions)
        groups: dict[int, list[int]] = {}
        for at in sorted(np.flatnonzero(is_shared).tolist(), key=lambda at: -counts[at]):
            groups.setdefault(key_at[at], []).append(at)
        texts = labels.to_pylist()
        are_answers = len(keys) < 5 and all(
            len(key) > 2 or key in _ANSWERS or not key for key in keys.to_pylist()
        )
        examples: dict[Finding, str] = {}
        for group in groups.values():
            for finding, at, source in _merge(group, texts, counts, are_answers):
                sources[at] = at if finding is _KEPT_APART else source
                pair = dict.fromkeys([texts[at], texts[source]])
                examples.setdefault(finding, " and ".join(map(quoted, pair)))
        for finding, example in examples.items():
            findings.add(finding, name, example)
    merged = labels.take(pa.array(sources, mask=is_gap)).cast(pa.large_string())
    return as_strings(merged.take(positions))


def _tidy(written: pa.Array) -> pa.Array:
    labels = pc.utf8_trim_whitespace(written)
    is_odd = matching(labels, r"[\pM\x{a0}\x{202f}\x{200b}\x{feff}]|  ")
    if not is_odd.any():
        return labels
    mended = [
        " ".join(unicodedata.normalize("NFC", text).strip("\u200b\ufeff").split())
        for text in labels.filter(is_odd).to_pylist()
    ]
    return pc.replace_with_mask(labels, pa.array(is_odd), pa.array(mended))


def _is_real_label(labels: pa.Array, is_gap: np.ndarray) -> np.ndarray:
    """Nan is a name and Na an element; NA beside EU and AS, or many countries, is a place."""
    others = labels.filter(~is_gap)
    codes = others.to_pylist() if matching(others, "^[A-Z]{2,5}$").all() else []
    is_place = {"EU", "EMEA", "APAC"} & set(codes) or (len(codes) > 20 and "ZA" in codes)
    return matching(labels, "^(Nan|Na|NA)$" if is_place else "^(Nan|Na)$")


def _merge(
    group: list[int], texts: list[str], counts: np.ndarray, are_answers: bool
) -> list[tuple[Finding, int, int]]:
    """For each spelling after the commonest: what to do with it, and the one it resembles."""
    commonest, *others = group
    label = texts[commonest]
    # Case can tell codes apart (Aa and aa, x7Kq and x7kq), unless one spelling is a rare slip.
    has_digit = any(map(str.isdigit, label)) and " " not in label
    is_code = (len(label) <= 2 or has_digit) and not are_answers
    kept, merges = {label: commonest}, []
    for at in others:
        differs_in_case = _form(texts[at]) != _form(label)
        if texts[at] in kept:
            merges.append((_UNPADDED, at, kept[texts[at]]))
        elif is_code and differs_in_case and counts[at] * 4 > counts[commonest]:
            kept[texts[at]] = at
            merges.append((_KEPT_APART, at, commonest))
        else:
            merges.append((_MERGED, at, commonest))
    return merges


def _form(label: str) -> str:
    return unicodedata.normalize("NFKC", label).rstrip(".")
