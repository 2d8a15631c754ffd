"""The maths of Overfit Lab: read a table, fit it, and find out whether the fit overfits."""

from .messages import InputError, Note

__all__ = ["InputError", "Note"]
