"""Read a file as its author saved it.

bytes -> a grid of text cells -> header and body -> typed columns, with a note for each repair.
"""

from .decoding import ENCODINGS
from .separators import SEPARATORS
from .table import Reading, Table, read_table
from .workbooks import sheet_names

__all__ = ["ENCODINGS", "SEPARATORS", "Reading", "Table", "read_table", "sheet_names"]
