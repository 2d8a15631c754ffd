"""The maths of Overfit Lab: read a table, fit it, and find out whether the fit overfits."""

from .messages import InputError, Note
from .models.descent import Run, descend
from .models.model import Model, fit
from .models.spec import Spec
from .studies.validation import sweep
from .studies.verdict import Diagnosis, diagnose

__all__ = [
    "Diagnosis",
    "InputError",
    "Model",
    "Note",
    "Run",
    "Spec",
    "descend",
    "diagnose",
    "fit",
    "sweep",
]
