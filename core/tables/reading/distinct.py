"""Work on each distinct spelling once, and test a sample before a whole column."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .grid import flags

_SAMPLE = 200


def distinct(cells: pa.ChunkedArray | pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The distinct spellings, and for each cell the position of its own."""
    encoded = pc.dictionary_encode(cells)
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    return encoded.dictionary, encoded.indices.to_numpy()


def sample(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Runs of cells from the start, middle and end; slices cost nothing."""
    if len(cells) <= _SAMPLE:
        return cells
    run = _SAMPLE // 4
    starts = np.linspace(0, len(cells) - run, 4).astype(int)
    return pa.chunked_array([chunk for at in starts for chunk in cells.slice(at, run).chunks])


def plain(spellings: pa.Array) -> pa.Array:
    """Without padding, and with full-width digits and special spaces made ordinary."""
    if not pc.all(pc.string_is_ascii(spellings)).as_py():
        spellings = pc.utf8_normalize(spellings, "NFKC")
    return pc.utf8_trim(pc.utf8_trim_whitespace(spellings), "\ufeff\u200b\u200e\u200f")


def among(spellings: pa.Array, words: frozenset[str]) -> np.ndarray:
    """Which spellings are one of the lower-case words."""
    return flags(pc.is_in(pc.utf8_lower(spellings), pa.array(list(words), pa.string())))


def matching(spellings: pa.Array | pa.ChunkedArray, pattern: str) -> np.ndarray:
    return flags(pc.match_substring_regex(spellings, pattern))
