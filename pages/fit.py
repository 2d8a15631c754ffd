"""How does this model do on my data, and is it overfitting?"""

import streamlit as st

from core.charts.fits import canvas, with_pins
from core.charts.live import live_chart
from core.results import fits, table
from core.results.points import drawn_points
from ui import (
    draw,
    drawing,
    live,
    panels,
    pins,
    reading,
    scenes,
    shell,
    sidebar,
    summary,
    text,
    verdict,
    visit,
)

lab = shell.enter()
reading.doubts(lab.dataset)
if drawing.is_on():
    drawing.tools()
    if lab.ready is None:  # there must be a square to click in before there is a fit
        with st.container(width=500):
            draw.card(canvas, drawn_points(lab.table), None, on_click=drawing.click)
        st.info(text.safe(lab.problem))
        st.stop()
experiment, settings, pinned = lab.experiment, visit.settings(), visit.visit().pins
top = max(experiment.data.size.top_degree(), settings.spec.degree)
sliders: live.Sliders = {
    "degree": {d: str(d) for d in range(1, top + 1)},
    "lam": sidebar.lam_labels(),
}

if drawing.is_on():  # a verdict that grows must not move the square under the pointer
    picture, descent, degrees = draw.row(1.15, 1, 1)
heading = verdict.reserve(experiment)
figures = st.container(horizontal=True, key="settled-figures")
if not drawing.is_on():
    picture, descent, degrees = draw.row(1.15, 1, 1)
live.player(sliders, settings, lab.table, starts_at_end=True)
fit = with_pins(fits.main_view(experiment, settings.view), pinned, lab.name)
if drawing.is_on():
    fit = canvas(drawn_points(lab.table), fit)
draw.fill(picture, live_chart, fit, "fit", on_click=drawing.click if drawing.is_on() else None)
with figures:
    summary.errors(experiment)
draw.fill(
    descent, lambda: live_chart(scenes.by_step(settings, lab.table), "steps", ("faint", "knots"))
)
draw.fill(degrees, lambda: live_chart(scenes.by_degree(settings, lab.table), "degrees"))
live.settle(sliders, settings, lab.table)

with st.container(key="settled-details"):
    if notes := [note for note in table.notes(experiment) if note.changes_results]:
        shown = text.bullets(notes) if len(notes) > 1 else text.safe(notes[0])
        st.info(shown, icon=":material/info:")
    pins.show(experiment, lab.name)
    panels.choose_axes(experiment, experiment.spec.classifies)
    if experiment.spec.classifies:
        panels.classification(experiment)
    elif experiment.data.size.numeric and not fits.has_one_input(experiment.data):
        draw.card(lambda: with_pins(fits.curves(experiment, settings.view), pinned, lab.name))
    written, left_over = draw.row(1, 1)
    with written:
        panels.formulas(experiment)
    misses = fits.confidence if experiment.spec.classifies else fits.residuals
    draw.fill(left_over, misses, experiment)
    panels.important_inputs(experiment)
    panels.worst_fits(experiment)
    panels.coefficients(experiment)

verdict.show(heading, experiment)
live.follow(scenes.fit, sliders, settings, lab.table, scenes.fit_step)
