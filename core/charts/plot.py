"""Layers of tidy rows on two axes: the form of nearly every chart here.

Each layer is a frame with fixed field names (x, y, series), since Vega misreads many of users'.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import pyarrow as pa

from .chart import Chart, compiled, dataset, literal, source
from .palette import NEUTRAL

_DAY = 86_400_000  # Vega counts time in milliseconds

# From back to front.
_MARKS: dict[str, dict[str, Any]] = {
    "shade": {"type": "rect", "strokeWidth": 0},
    "faint": {"type": "line", "strokeWidth": 1.3, "opacity": 0.45},
    "faint_edges": {"type": "rule", "strokeWidth": 1.5, "opacity": 0.6},
    "dashed": {"type": "line", "strokeWidth": 1.5, "strokeDash": [5, 4]},
    "marks": {"type": "rule", "strokeDash": [2, 3], "color": NEUTRAL},
    "dots": {"type": "point", "filled": True, "size": 44, "opacity": 0.7},
    "lines": {"type": "line", "strokeWidth": 2.2},
    "edges": {"type": "rule", "strokeWidth": 2, "strokeCap": "round"},
    "diamonds": {
        "type": "point", "filled": True, "shape": "diamond", "size": 85, "opacity": 1,
        "stroke": "#222222", "strokeWidth": 0.6,
    },
    "knots": {"type": "point", "filled": True, "size": 30, "opacity": 1},
    "beyond": {"type": "point", "filled": True, "shape": "triangle", "size": 70, "opacity": 1},
    "rings": {"type": "point", "filled": False, "size": 220, "strokeWidth": 2, "opacity": 1},
    "hints": {"type": "point", "filled": True, "size": 250, "opacity": 0},  # tooltips along lines
}  # fmt: skip
_WITH_TOOLTIPS = ("dots", "diamonds", "knots", "beyond", "rings", "hints")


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
            domain = [day * _DAY for day in self.domain] if self.domain else domain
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

    def drawn(self, values: Any) -> Any:
        if self.kind == "date":
            return values * _DAY
        return np.maximum(values, self.zero_at) if self.zero_at else values


@dataclass(frozen=True, eq=False)
class Plot:
    question: str
    reading: str
    x: Axis
    y: Axis
    colors: Mapping[str, str]
    layers: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    height: int = 370
    legend: bool = True

    def plus(self, colors: Mapping[str, str], **layers: pd.DataFrame) -> "Plot":
        return replace(self, colors={**self.colors, **colors}, layers={**self.layers, **layers})

    @cached_property
    def chart(self) -> Chart:
        names = tuple(name for name in _MARKS if name in self.layers)
        spec = _spec(self.x, self.y, tuple(self.colors.items()), names, self.height, self.legend)
        data = {name: self.drawn(name, self.layers[name]) for name in names}
        return Chart(self.question, self.reading, spec, data)

    def drawn(self, name: str, frame: pd.DataFrame) -> pa.Table:
        """Tooltips read `at` and `value`, which stay true where x and y are moved to fit."""
        columns = {field: column.values for field, column in frame.items()}
        if name in _WITH_TOOLTIPS:
            for axis, true, drawn in ((self.x, "at", "x"), (self.y, "value", "y")):
                values = columns.get(true, columns[drawn])
                columns[true] = axis.drawn(values) if axis.kind == "date" else values
        for axis, fields in ((self.x, ("x", "x2")), (self.y, ("y", "y2"))):
            columns |= {key: axis.drawn(columns[key]) for key in fields if key in columns}
        return dataset(columns)


def series(name: Any, x: Any, y: Any, **more: Any) -> pd.DataFrame:
    return pd.DataFrame(
        {"x": np.asarray(x), "y": np.asarray(y), "series": name, **more}, copy=False
    )


def several(x: Any, ys: Mapping[str, Any]) -> pd.DataFrame:
    """Series that share their x."""
    values = np.concatenate([np.asarray(y, dtype=float) for y in ys.values()])
    return series(np.repeat(list(ys), len(x)), np.tile(x, len(ys)), values)


def thinned(lines: pd.DataFrame, most: int = 60) -> pd.DataFrame:
    return lines.iloc[:: 1 + len(lines) // most]


def marks(**places: float) -> pd.DataFrame:
    """Labelled upright rules. Labels take turns in height, so that close ones stay readable."""
    return pd.DataFrame(
        {"x": list(places.values()), "label": list(places), "row": np.arange(len(places)) % 2}
    )


def layer(name: str, x: Axis, y: Axis, color: Any, data: str | None = None) -> Any:
    """One layer's marks, in the style called `name`."""
    chart = source(data or name).properties(mark=alt.MarkDef(**_MARKS[name], clip=True, aria=False))
    across = x.channel(alt.X, "x")
    if name == "marks":
        at = "scale('x', datum.x)"
        labels = source(name).mark_text(
            color=NEUTRAL,
            baseline="bottom",
            aria=False,
            y=alt.expr("-2 - 13 * datum.row"),
            align=alt.expr(f"{at} < 30 ? 'left' : {at} > width - 30 ? 'right' : 'center'"),
        )
        return chart.encode(x=across) + labels.encode(x=across, text="label:N")
    encoding = {"x": across, "y": y.channel(alt.Y, "y"), "color": color}
    if name in ("shade", "edges", "faint_edges"):
        encoding |= {"x2": "x2:Q", "y2": "y2:Q"}
    if name == "shade":
        encoding["opacity"] = alt.Opacity("strength:Q", scale=None)
        chance = alt.Tooltip("value:Q", title="Probability", format=".0%")
        encoding["tooltip"] = [alt.Tooltip("series:N", title="Predicted"), chance]
    if name == "faint":
        encoding |= {"detail": "run:N", "order": alt.value(None)}
    if name in _WITH_TOOLTIPS:
        what = alt.Tooltip("series:N", title="Shows")
        encoding["tooltip"] = [what, x.tooltip("at"), y.tooltip("value")]
    elif name in ("lines", "dashed"):
        encoding["order"] = alt.value(None)  # join the rows in their own order
    return chart.encode(**encoding)


def coloring(colors: tuple[tuple[str, str], ...], legend: bool = True) -> alt.Color:
    names, shades = zip(*colors, strict=True)
    style = alt.Legend(
        orient="bottom", title=None, columns=alt.expr(f"max(2, floor((width + 50) / {30 + 6 * min(24, max(map(len, names)))}))"),
        symbolType="circle", symbolOpacity=1, symbolStrokeWidth=0, labelLimit=150, offset=6,
        columnPadding=8, padding=0,
    )  # fmt: skip
    scale = alt.Scale(domain=list(names), range=list(shades))
    return alt.Color("series:N", scale=scale, legend=style if legend and len(names) > 1 else None)


@lru_cache(maxsize=256)
def _spec(
    x: Axis,
    y: Axis,
    colors: tuple[tuple[str, str], ...],
    names: tuple[str, ...],
    height: int,
    legend: bool,
) -> dict[str, Any]:
    color = coloring(colors, legend)
    return compiled(
        alt.layer(*(layer(name, x, y, color) for name in names)).properties(height=height)
    )
