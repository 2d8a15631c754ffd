"""Was my file read right, and what does the model really see?"""

from functools import partial

import streamlit as st

from core.charts import data as charts
from core.messages import counted
from core.tables import review
from ui import draw, reading, shell, text

PREVIEW_ROWS, CHARTS_AT_ONCE = 200, 9

lab = shell.enter()


def preview() -> None:
    reading.controls(lab.dataset)
    frame = lab.table.frame
    shown = f"; the first {PREVIEW_ROWS} are shown" if len(frame) > PREVIEW_ROWS else ""
    st.markdown(f"**{counted(len(frame), 'row')} and {counted(frame.shape[1], 'column')}**{shown}")
    draw.table(frame[:PREVIEW_ROWS], column_config=None)
    if lab.ready:
        split = lab.table.split(lab.ready.settings)
        copies = lab.ready.bench.results.get("copies", lambda: review.copy_notes(frame, *split))
        for note in [*lab.ready.row_notes, *copies]:
            text.warning(note)


def columns() -> None:
    table = lab.table.description
    shape = st.column_config.BarChartColumn(
        help="Counts from low to high, or of the commonest labels."
    )
    draw.table(
        table, column_config={"Distribution": shape}, height="content" if len(table) < 25 else 800
    )


def inputs() -> None:
    schema = lab.experiment.bench.train.schema
    names, first = (*schema.numeric, *schema.categorical), 0
    if len(names) > CHARTS_AT_ONCE:
        first = st.selectbox(
            "Inputs shown",
            range(0, len(names), CHARTS_AT_ONCE),
            format_func=lambda start: f"{start + 1} to {min(start + CHARTS_AT_ONCE, len(names))}",
        )
    draw.gallery(partial(charts.target_by_input, lab.experiment), names[first:][:CHARTS_AT_ONCE])


def scaling() -> None:
    chart, table = st.columns(2)
    with chart:
        draw.card(charts.term_widths, lab.experiment)
    with table:
        draw.table(charts.term_ranges(lab.experiment))


draw.tabs(
    "data",
    read=preview,
    columns=columns,
    target=inputs,
    split=lambda: draw.card(charts.split, lab.experiment),
    scaling=scaling,
)
