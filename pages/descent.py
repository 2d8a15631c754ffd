"""How does gradient descent get there, and why does it sometimes fail?"""

from functools import partial
from typing import Any

import streamlit as st

from core.charts import descent_comparison as comparison_charts
from core.charts.errors import outcome
from core.charts.live import live_chart
from core.messages import tr
from core.results import bowl, demos, descent, descent_comparison
from core.studies.units import short
from ui import controls, draw, live, panels, scenes, shell, text, visit

lab = shell.enter()
experiment, settings = lab.experiment, visit.settings()
options, followed = settings.descent, scenes.descending(settings, lab.table)


def straight_line() -> None:
    if experiment.spec.degree > 1 and experiment.data.size.numeric:
        label = tr("A straight line instead of degree {degree}", degree=experiment.spec.degree)
        controls.toggle("straight", label=label)


def rate(label: str, placeholder: str) -> None:
    controls.number(
        "rate", "own_rate", label=label, placeholder=placeholder, format="%g", width=190
    )


def watch() -> None:
    ending = bowl.bowl(followed, options, settings.view).path.ending
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rate(tr("Learning rate α"), tr("Auto: {choice}", choice=short(ending.rate)))
        with st.container(key="settled-outcome"):
            (st.success if ending.outcome == "converged" else st.warning)(outcome(ending))
        straight_line()
    sliders = {
        name: {value: short(value, 12) for value in sorted({*values, settings[name]})}
        for name, values in zip(
            ("start_w", "start_b"), bowl.hand_values(followed, options.weight), strict=True
        )
    }

    def start_at(cell: dict[str, Any]) -> None:
        clicked = zip(sliders.items(), (cell["at"], cell["value"]), strict=True)
        visit.change(**{n: min(stops, key=lambda v: abs(v - at)) for (n, stops), at in clicked})

    live.player(sliders, settings, lab.table)
    scene = scenes.start(settings, lab.table)
    *first, last = scene.plots
    for frame, name in zip(draw.row(*[1] * len(first)), first, strict=True):
        click = start_at if name == "bowl" else None
        draw.fill(frame, live_chart, scene.plots[name], name, on_click=click)
    by_hand, rule, section = draw.row(1, 1, 1)
    with by_hand:
        text.heading(tr("Fit it by hand"))
        for name, labels in sliders.items():
            controls.steps(name, labels)
        st.caption(tr("Slide, or click in the bowl; descent starts there. Terms are scaled."))
    with rule:
        text.heading(tr("The update rule"))
        live.text(scene.text)
        if followed.spec.lam:
            st.caption(tr("J₀ is the cost without the penalty, and m the number of rows."))
        if options.optimizer != "gd" or ending.in_batches:
            st.caption(tr("This is the plain step on all rows; your optimizer or batch alters it."))
    draw.fill(section, live_chart, scene.plots[last], last)
    live.settle(sliders, settings, lab.table)
    if more := controls.section(tr("Optimizer, mini-batches and other weights"), "optimizer"):
        with more, st.container(horizontal=True):
            controls.choice("optimizer")
            controls.number("batch", placeholder=tr("All rows"))
            if len(terms := followed.model.coefficients.index) > 1:
                controls.choice("weight", dict(enumerate(terms, 1)))
            panels.choose_axes(followed, as_map=False)
    scenes.start(settings.replace(start_w=0.0, start_b=0.0), lab.table)  # every frame draws on it
    live.follow(scenes.by_hand, sliders, settings, lab.table, scenes.bowl_step)


def compare(found: descent_comparison.Comparison) -> None:
    costs, table = draw.row(1, 1)
    draw.fill(costs, lambda: found)
    with table:
        draw.table(comparison_charts.summary(found))
        st.caption(tr("Below, each run's path over lines of equal cost; the ring is the optimum."))
    paths = comparison_charts.paths(found)
    draw.gallery(lambda path: path, paths, across=3 if len(paths) == 3 else 2)


def rates() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rate(tr("Your own rate"), tr("Type one to add it"))
        straight_line()
    compare(descent_comparison.rates(followed, options))


def scalings() -> None:
    straight_line()
    compare(descent_comparison.scalings(followed, options.steps))


def optimizers() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.number("batch", placeholder=tr("All rows"), width=190)
        straight_line()
    compare(descent_comparison.optimizers(followed, options))


def stuck() -> None:
    with st.container(horizontal=True, gap="large"):
        controls.slider("stuck_start", step=0.1)
        controls.choice("optimizer", width=250)
    draw.card(demos.landscape, settings.view.stuck_start, options.optimizer)


def vectorization() -> None:
    st.caption(tr("One gradient on your data: as loops over rows and weights, and as Xᵀ·errors."))
    draw.card(demos.timing, experiment)


draw.tabs(
    "descent",
    folded=("optimizers", "vectorization"),
    bowl=watch,
    rates=rates,
    scalings=scalings,
    stopping=partial(draw.card, descent.stopping, experiment, options.rate, options.steps),
    stuck=stuck,
    optimizers=optimizers,
    vectorization=vectorization,
)
