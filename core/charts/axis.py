"""An axis: its title, scale and ticks."""

from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np

from ..tables.columns import as_dates
from .chart import literal

_DAY = 86_400_000  # Vega counts time in milliseconds


@dataclass(frozen=True)
class Axis:
    title: str
    kind: str = "linear"  # or "log", "date" (in days), "count", "label"
    domain: Any = None  # a tuple: the two ends, or every label
    zero_at: float | None = None  # the place on a log axis that stands for 0
    near: int | None = None  # a power of ten around which a short log axis gets ticks at 1 and 3

    def channel(self, kind: Any, name: str) -> Any:
        title, domain = literal(self.title), list(self.domain) if self.domain else alt.Undefined
        if self.kind == "label":
            axis = alt.Axis(labelLimit=130, labelOverlap="greedy")
            return kind(f"{name}:N", title=title, scale=alt.Scale(domain=domain), axis=axis)
        if self.kind == "date":
            domain = [_moment(day) for day in self.domain] if self.domain else domain
            scale = alt.Scale(type="utc", domain=domain)
            return kind(f"{name}:T", title=title, scale=scale, axis=alt.Axis(tickCount=4))
        ticks: dict[str, Any] = {"format": ".10~g", "tickCount": 5, "labelOverlap": "parity"}
        fit: dict[str, Any] = {"nice": False, "padding": 0 if self.domain else 10, "domain": domain}
        scale = alt.Scale(zero=False, **fit)
        if self.kind == "log":
            scale, ticks["format"] = alt.Scale(type="log", **fit), ".4~g"
            ticks["labelOverlap"], ticks["labelSeparation"] = "greedy", 4
            ticks["gridOpacity"] = alt.expr("datum.label ? 1 : 0")
        if self.near is not None:
            powers = range(self.near - 13, self.near + 9)
            ticks["values"] = [float(f"{digit}e{power}") for power in powers for digit in (1, 3)]
            ticks["tickCount"], ticks["format"] = 100, ".7~g"
        if self.kind == "count":
            ticks["tickMinStep"] = 1
        if self.zero_at:
            ticks["labelExpr"] = f"datum.value < {self.zero_at * 1.5} ? '0' : datum.label"
        return kind(f"{name}:Q", title=title, scale=scale, axis=alt.Axis(**ticks))

    def tooltip(self, name: str) -> alt.Tooltip:
        title = literal(self.title)
        if self.kind == "date":
            return alt.Tooltip(f"{name}:T", title=title, format="%Y-%m-%d %H:%M", formatType="utc")
        if self.kind == "label":
            return alt.Tooltip(f"{name}:N", title=title)
        return alt.Tooltip(f"{name}:Q", title=title, format=".7~g" if name == "at" else ".5~g")

    def ticks(self, count: int) -> Any:
        """Evenly spaced values from end to end."""
        return np.linspace(self.domain[0], self.domain[1], count)

    def drawn(self, values: Any) -> Any:
        if self.kind == "date":
            return values * _DAY
        return np.maximum(values, self.zero_at) if self.zero_at else values


def _moment(day: float) -> alt.DateTime:
    """The browser's Vega would take a plain number for a year."""
    at = as_dates(np.array(day)).item()
    clock = {"hours": at.hour, "minutes": at.minute, "seconds": at.second}
    return alt.DateTime(year=at.year, month=at.month, date=at.day, utc=True, **clock)
