"""What does it say about new rows, and how do I take it with me?"""

import pandas as pd
import streamlit as st

from core import read_table
from core.exports.script import bundle, script
from core.exports.spreadsheet import to_csv
from core.lab.prediction import beside, new_rows, on_all_rows, predictions
from core.messages import counted, quoted
from core.studies.equation import coefficient_table
from core.studies.units import as_error, error_name, short
from ui import draw, forms, shell, state, text

PREVIEW_ROWS = 1000

experiment = shell.enter().experiment
spec, reading = experiment.spec, experiment.dataset.reading
decimal = reading.decimal if reading and reading.decimal else "."
refit = st.toggle(
    "Refit on all rows",
    help="Once you have chosen a model, the test rows can teach it too.",
    disabled=not len(experiment.bench.test),
    **state.bound("refit"),
)
used = on_all_rows(experiment) if refit else experiment
typed, uploaded = st.columns([2, 3])

with typed.container(border=True, height="stretch"):
    st.markdown("**Type a row**")
    answer = predictions(experiment, forms.one_row(experiment), refit).iloc[0]
    label = text.safe(f"Predicted {quoted(spec.target)}")
    if spec.classifies:
        st.metric(label, text.name(answer.iloc[0]))
        draw.table(
            answer.iloc[1:-1].astype(float).rename_axis("Class").reset_index(name="Probability")
        )
    else:
        st.metric(label, short(answer.iloc[0], 5))
        low, high = (short(end, 4) for end in answer.iloc[1:3])
        st.caption(f"From {low} to {high}: the range that held 90% of cross-validation errors.")
    if answer["flags"]:
        st.warning("Take care with this row.", icon=":material/warning:")
        st.text(answer["flags"])

with uploaded.container(border=True, height="stretch"):
    st.markdown("**Or predict a whole file**")
    if file := forms.new_rows():
        with text.explained():
            read = state.visit().new_tables
            content = file.getvalue()
            table = read.get(file.file_id, lambda: read_table(content))
            written = read.get((file.file_id, "text"), lambda: read_table(content, as_text=True))
            key = file.file_id, refit, experiment.settings.threshold
            rows = new_rows(experiment, table.frame, written.frame)
            results = experiment.remember(key, lambda: predictions(experiment, rows, refit))
            whole = beside(written.frame, results)
            for note in table.notes:
                text.caption(note)
            flagged = int((results["flags"] != "").sum())
            shown = f" The first {PREVIEW_ROWS:,} are shown." * (len(whole) > PREVIEW_ROWS)
            st.caption(f"{counted(len(whole), 'row')}, {flagged:,} flagged.{shown}")
            draw.table(whole[:PREVIEW_ROWS], height=250 if len(whole) > 6 else "auto")
            mark = table.reading.decimal or decimal
            forms.download(
                "Predictions (CSV)", "predictions.csv", lambda: to_csv(whole, mark), "primary"
            )
    else:
        st.caption("Any column order will do. Extra columns and every row are kept.")


def sweep() -> bytes:
    grid, name = experiment.candidates, error_name(spec)
    losses = {f"train {name}": grid["train_loss"], f"validation {name}": grid["cv_loss"]}
    errors = as_error(pd.DataFrame(losses), spec)
    return to_csv(
        pd.concat([grid["degree"], grid["lam"].rename("lambda"), errors], axis=1), decimal
    )


with st.container(border=True):
    st.markdown("**Take the model with you**")
    threshold = experiment.settings.threshold
    with st.container(horizontal=True):
        forms.download(
            "Coefficients (CSV)",
            "coefficients.csv",
            lambda: to_csv(coefficient_table(used.model), decimal),
        )
        forms.download("Sweep (CSV)", "sweep.csv", sweep)
        forms.download(
            "Script and data (ZIP)",
            "model.zip",
            lambda: bundle(used.model, used.bench.test, threshold),
        )
    source = st.expander("Read the scikit-learn script", key="script", on_change="rerun")
    if source.open:
        source.code(script(used.model, threshold))
    st.caption(
        "To share this experiment, copy the address bar. It holds the settings, never your rows."
    )
