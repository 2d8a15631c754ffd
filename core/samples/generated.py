"""Simulated tables, and the truths behind them.

NumPy freezes RandomState's streams, so a link gives the same rows in every version.
"""

import numpy as np
import pandas as pd
from numpy.random import RandomState

from ..arrays import Floats

_ANGLES = np.linspace(0, np.pi, 100)
_CIRCLE = np.column_stack([np.cos(2 * _ANGLES), np.sin(2 * _ANGLES)])
_ARC = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
# Each class is a set of anchor points, blurred by the noise.
Shapes = dict[str, Floats]
RINGS: Shapes = {"inner": 0.45 * _CIRCLE, "outer": _CIRCLE}
MOONS: Shapes = {"lower": [1, 0.5] - _ARC, "upper": _ARC}
_DISTRICTS = {"centre": 60, "suburb": 0, "village": -35}
_GROWTH = {"Caterpie": 1.08, "Eevee": 2.6, "Pidgey": 1.9, "Weedle": 1.1}


def curve_truth(frame: pd.DataFrame, noise: float) -> Floats:
    x = frame["x"].to_numpy()
    return 2 * np.sin(0.7 * x) + 0.3 * x


def curve(rows: int, noise: float, random: RandomState) -> pd.DataFrame:
    frame = pd.DataFrame(
        {"x": ((np.arange(rows) + random.uniform(size=rows)) * 10 / rows).round(5)}
    )
    return frame.assign(y=(curve_truth(frame, noise) + random.normal(0, noise, rows)).round(3))


def houses_truth(frame: pd.DataFrame, noise: float) -> Floats:
    size = 45 * np.sqrt(frame["area (m²)"]) - 170 + 8 * frame["bedrooms"]
    freshness = 110 * np.exp(-frame["age (years)"] / 25)
    return (size + freshness + frame["district"].map(_DISTRICTS)).to_numpy(dtype=float)


def houses(rows: int, noise: float, random: RandomState) -> pd.DataFrame:
    area = (40 + 260 * random.beta(1.6, 3, rows)).round()
    frame = pd.DataFrame(
        {
            "area (m²)": area,
            "bedrooms": (area / 50 + random.normal(0.5, 0.7, rows)).round().clip(1, 7),
            "age (years)": random.randint(0, 80, rows),
            "district": random.choice(list(_DISTRICTS), rows),
        }
    )
    frame["price (1,000s)"] = (houses_truth(frame, noise) + random.normal(0, noise, rows)).round(1)
    return frame


def shapes(anchors: Shapes, rows: int, noise: float, random: RandomState) -> pd.DataFrame:
    classes = np.arange(rows) % 2
    points = np.array(list(anchors.values()))[classes, random.randint(len(_ANGLES), size=rows)]
    points = (points + random.normal(0, noise, (rows, 2))).round(3)
    labels = np.array(list(anchors))[classes]
    return pd.DataFrame({"x1": points[:, 0], "x2": points[:, 1], "class": labels})


def shapes_truth(anchors: Shapes, frame: pd.DataFrame, noise: float) -> Floats:
    """The probability of the second class."""
    offsets = frame[["x1", "x2"]].to_numpy()[:, None, None] - np.array(list(anchors.values()))
    logs = np.logaddexp.reduce(-(offsets**2).sum(axis=-1) / (2 * max(noise, 1e-3) ** 2), axis=-1)
    return np.exp(logs[:, 1] - np.logaddexp(logs[:, 0], logs[:, 1]))


def species_truth(frame: pd.DataFrame, noise: float) -> Floats:
    return (frame["species"].map(_GROWTH) * frame["CP before"]).to_numpy(dtype=float)


def species(rows: int, noise: float, random: RandomState) -> pd.DataFrame:
    names = random.choice(list(_GROWTH), rows, p=[0.2, 0.15, 0.4, 0.25])
    power = (random.uniform(0.05, 1, rows) * np.where(names == "Eevee", 620, 360)).round()
    height = random.normal(0.3, 0.04, rows).round(2)
    frame = pd.DataFrame(
        {
            "species": names,
            "CP before": power,
            "HP": (3.2 * np.sqrt(power) + random.normal(0, 3, rows)).round(),
            "height (m)": height,
            "weight (kg)": (30 * height**2 * random.lognormal(0, 0.2, rows)).round(2),
        }
    )
    frame["CP after"] = (species_truth(frame, noise) + random.normal(0, noise, rows)).round()
    return frame


def sales(rows: int, noise: float, random: RandomState) -> pd.DataFrame:
    """Weekly sales that remember last week, rise with promotions, and drift upward."""
    promotion = (random.uniform(0, 10, rows) * (random.uniform(size=rows) < 0.6)).round(1)
    pushes = 60 + 40 * np.arange(rows) / rows + 5 * promotion + random.normal(0, noise, rows)
    sold = [150.0]
    for push in pushes:
        sold.append(round(0.5 * sold[-1] + push))
    return pd.DataFrame(
        {
            "week": pd.date_range("2023-01-02", periods=rows, freq="7D"),
            "last week's sales": sold[:-1],
            "promotion (1,000s)": promotion,
            "sales": sold[1:],
        }
    )
