"""What would fix it: another degree, more λ, more rows, fewer inputs?"""

from functools import partial

import streamlit as st

from core.charts import errors, grid, remedies
from core.studies.units import as_error, error_name
from ui import draw, panels, shell, state, summary

experiment = shell.enter().experiment
spec = experiment.spec


def degree() -> None:
    st.caption(
        "A higher degree follows the training rows (dots) ever closer, until it misses the test "
        "rows (diamonds)."
    )
    draw.gallery(partial(remedies.small_fit, experiment), remedies.ladder(experiment))
    chart, table = st.columns(2)
    with chart:
        draw.card(errors.by_degree, experiment)
    with table:
        losses = errors.degree_table(experiment).set_index("degree").rename_axis("Degree")
        draw.table(as_error(losses, spec).add_suffix(f" {error_name(spec)}").reset_index())
        st.caption(
            f"{len(experiment.bench.train):,} training rows, {len(experiment.bench.test):,} test "
            "rows."
        )


def regularization() -> None:
    error, weights = st.columns(2)
    with error:
        draw.card(errors.by_lam, experiment)
    with weights:
        draw.card(remedies.weight_paths, experiment)
    st.caption(
        f"The test error is from {len(experiment.bench.test):,} rows. L1 and L2 are in the sidebar."
    )


def both() -> None:
    key = f"map {spec.degree} {spec.lam}"  # a new key forgets the last click

    def use_cell() -> None:
        for cell in st.session_state[key].selection.get(grid.SELECTION, ()):
            state.change(degree=int(cell["degree"]), lam=float(cell["lam"]))

    draw.card(grid.degree_and_lam, experiment, key=key, on_select=use_cell)


def bias_and_variance() -> None:
    panels.choose_axes(experiment)
    fan, parts = st.columns(2)
    with fan:
        draw.card(remedies.fan, experiment)
    with parts:
        draw.card(remedies.bias_and_variance, experiment)


summary.verdict(experiment)
draw.tabs(
    "overfitting",
    degree=degree,
    regularization=regularization,
    both=both,
    rows=partial(draw.card, errors.by_rows, experiment),
    inputs=partial(draw.card, remedies.by_inputs, experiment),
    variance=bias_and_variance,
)
