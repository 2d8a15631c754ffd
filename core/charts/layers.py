"""The styles of marks, and their Vega-Lite form.

Altair copies a chart whole at each step of composing it, which takes 15 to 150 ms. So each style
and each axis is built with Altair once, and the finished pieces are put together here.
"""

import json
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import altair as alt

from .axis import Axis
from .chart import compiled, source
from .palette import NEUTRAL, TEST

Spec = dict[str, Any]
Colors = tuple[tuple[str, str], ...]

# From back to front.
STYLES: dict[str, dict[str, Any]] = {
    "shade": {"type": "rect", "strokeWidth": 0},
    "faint": {"type": "line", "strokeWidth": 1.3, "opacity": 0.45},
    "faint_edges": {"type": "rule", "strokeWidth": 1.5, "opacity": 0.6},
    "dashed": {"type": "line", "strokeWidth": 1.5, "strokeDash": [5, 4]},
    "dots": {"type": "point", "filled": True, "size": 44, "opacity": 0.7},
    "diamonds": {
        "type": "point", "filled": True, "shape": "diamond", "size": 85, "opacity": 1,
        "stroke": "#222222", "strokeWidth": 0.6,
    },
    "lines": {"type": "line", "strokeWidth": 2.2},
    "edges": {"type": "rule", "strokeWidth": 2, "strokeCap": "round"},
    "knots": {"type": "point", "filled": True, "size": 30, "opacity": 1},
    "beyond": {"type": "point", "filled": True, "shape": "triangle", "size": 70, "opacity": 1},
    "rings": {"type": "point", "filled": False, "size": 220, "strokeWidth": 2, "opacity": 1},
    "marks": {"type": "rule", "strokeDash": [2, 3], "color": NEUTRAL},
    "hints": {"type": "point", "filled": True, "size": 250, "opacity": 0},  # tooltips along lines
}  # fmt: skip
_LINES = ("Fit", "Truth", "Perfect", "Threshold", "Chance", "Optimum", "Boundary", "Refits")
_BAR = "M-1.1,-0.25H1.1V0.25H-1.1Z"  # their symbol in a legend
WITH_TOOLTIPS = ("dots", "diamonds", "knots", "beyond", "rings", "hints")


@lru_cache(maxsize=256)
def layered(
    layers: Sequence[tuple[str, str]], x: Axis, y: Axis, colors: Colors, legend: bool
) -> list[Spec]:
    """From (style, name of the data) pairs. The first layer states the scales for all."""
    across, up = (
        axis.channel(kind, name).to_dict(False)
        for axis, kind, name in ((x, alt.X, "x"), (y, alt.Y, "y"))
    )
    scales = {
        "x": across,
        "y": up,
        "color": _coloring(colors, legend, "diamonds" in dict(layers)).to_dict(False),
    }
    fields = {key: {"field": full["field"], "type": full["type"]} for key, full in scales.items()}
    fields["color"] = scales["color"]  # or the legend takes on a faint layer's opacity
    tips = alt.Tooltip("series:N", title="Shows"), x.tooltip("at"), y.tooltip("value")
    tooltip = [tip.to_dict(False) for tip in tips]
    specs: list[Spec] = []
    for style, data in layers:
        encoding = {"x": fields["x"]} if style == "marks" else fields if specs else scales
        encoding = encoding | ({"tooltip": tooltip} if style in WITH_TOOLTIPS else {})
        for piece in _pieces(style):
            own = encoding | piece.get("encoding", {})
            specs.append({"mark": piece["mark"], "data": {"name": data}, "encoding": own})
    return specs


@cache
def _pieces(style: str) -> list[Spec]:
    chart = source(style).properties(mark=alt.MarkDef(**STYLES[style], clip=True, aria=False))
    if style in ("shade", "edges", "faint_edges"):
        chart = chart.encode(x2="x2:Q", y2="y2:Q")
    if STYLES[style]["type"] == "line":
        chart = chart.encode(order=alt.value(None))  # join the rows in their own order
    if style == "faint":
        chart = chart.encode(detail="run:N")
    if style == "shade":
        chance = alt.Tooltip("value:Q", title="Probability", format=".0%")
        chart = chart.encode(
            opacity=alt.Opacity("strength:Q", scale=None),
            tooltip=[alt.Tooltip("series:N", title="Predicted"), chance],
        )
    return [compiled(piece) for piece in [chart, *([_mark_labels()] if style == "marks" else [])]]


def _mark_labels() -> alt.Chart:
    at = "scale('x', datum.x)"
    labels = source("marks").mark_text(
        color=NEUTRAL,
        baseline="bottom",
        aria=False,
        y=alt.expr("-2 - 13 * datum.row"),
        align=alt.expr(f"{at} < 30 ? 'left' : {at} > width - 30 ? 'right' : 'center'"),
    )
    return labels.encode(text="label:N")


def _coloring(colors: Colors, legend: bool, has_diamonds: bool) -> alt.Color:
    names, shades = zip(*colors, strict=True)
    shapes = [_BAR if name in _LINES else "circle" for name in names]
    if has_diamonds and TEST in names:
        shapes[names.index(TEST)] = "diamond"
    entry = 30 + 6 * min(24, max(map(len, names)))  # pixels
    style = alt.Legend(
        orient="bottom", title=None, columns=alt.expr(f"max(2, floor((width + 50) / {entry}))"),
        symbolType=alt.expr(f"{json.dumps(shapes)}[datum.index]"), symbolOpacity=1,
        symbolStrokeWidth=0, labelLimit=150, offset=6, columnPadding=8, padding=0,
    )  # fmt: skip
    scale = alt.Scale(domain=list(names), range=list(shades))
    return alt.Color("series:N", scale=scale, legend=style if legend and len(names) > 1 else None)
