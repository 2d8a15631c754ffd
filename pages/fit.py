"""How does this model do on my data, and is it overfitting?"""

import streamlit as st

from core.charts import errors, fits, pins
from ui import draw, pacing, panels, shell, state, summary, text

lab = shell.enter()
experiment = lab.experiment
kept = state.visit().pins

# The fit is drawn before the search that the verdict needs, which can take far longer.
top, figures = st.container(gap="xsmall"), st.container(horizontal=True)
picture, descent, degrees = draw.row(1.15, 1, 1)
with top:
    summary.guess(experiment)
draw.fill(picture, lambda: pins.with_pins(fits.main_view(experiment), kept, lab.name))
with figures:
    summary.errors(experiment)
draw.fill(descent, errors.by_step, experiment)
with top:
    summary.verdict(experiment)
draw.fill(degrees, errors.by_degree, experiment)
pacing.let_the_browser_draw()

with st.container():
    if notes := [note for note in experiment.notes if note.changes_results]:
        st.info(
            text.bullets(notes) if len(notes) > 1 else text.safe(notes[0]), icon=":material/info:"
        )
    panels.pinned_runs(experiment, lab.name)
    panels.choose_axes(experiment)
    if experiment.spec.classifies:
        panels.classification(experiment)
    elif experiment.bench.size.numeric and not fits.has_one_input(experiment):
        draw.card(lambda: pins.with_pins(fits.curve(experiment), kept, lab.name))

written, weights, left_over = draw.row(1.15, 1, 1)
with written:
    panels.formulas(experiment)
with weights:
    panels.coefficients(experiment)
draw.fill(left_over, fits.chances if experiment.spec.classifies else fits.residuals, experiment)
pacing.look_ahead(experiment, (fits.main_view, errors.by_step, errors.by_degree))
