"""Guided lessons: data over the lab's own charts, with every number in their text computed."""

from .classification import CLASSES
from .descent import LINE, MANY, RATE
from .overfitting import FORECASTING, POKEMON, REMEDIES

LESSONS = (LINE, RATE, MANY, CLASSES, REMEDIES, POKEMON, FORECASTING)
