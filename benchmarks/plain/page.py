"""The peer of the Fit page: its three charts, written the plain way, on Streamlit's defaults."""

from io import BytesIO
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split, validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

STEPS, SHOWN = 1000, 500


def pipeline(degree: int) -> Any:
    powers = PolynomialFeatures(degree, include_bias=False)
    return make_pipeline(StandardScaler(), powers, StandardScaler(), LinearRegression())


@st.cache_data
def load(content: bytes) -> list[Any]:
    frame = pd.read_csv(BytesIO(content))
    return train_test_split(
        frame[["x0"]].to_numpy(), frame["y"].to_numpy(), test_size=0.2, random_state=0
    )


@st.cache_data
def by_degree(x: Any, y: Any) -> pd.DataFrame:
    train, held = validation_curve(
        pipeline(1), x, y, param_name="polynomialfeatures__degree", param_range=range(1, 21),
        scoring="neg_root_mean_squared_error",
    )  # fmt: skip
    errors = {"degree": range(1, 21), "train": -train.mean(1), "validation": -held.mean(1)}
    return pd.DataFrame(errors).melt("degree")


file = st.sidebar.file_uploader("CSV")
degree = st.sidebar.slider("Degree", 1, 20, 3)
if file is None:
    st.stop()
x, test_x, y, test_y = load(file.getvalue())
model = pipeline(degree).fit(x, y)

terms, test_terms = (np.insert(model[:-1].transform(rows), 0, 1, axis=1) for rows in (x, test_x))
weights, losses = np.zeros(degree + 1), []
for step in range(1, STEPS + 1):
    errors, misses = terms @ weights - y, test_terms @ weights - test_y
    losses.append((step, np.sqrt(errors @ errors / len(y)), np.sqrt(misses @ misses / len(misses))))
    weights -= errors @ terms / len(y) / (degree + 1)

grid = np.linspace(x.min(), x.max(), 160)
points = alt.Chart(pd.DataFrame({"x": x[:SHOWN, 0], "y": y[:SHOWN]})).mark_circle()
curve = alt.Chart(pd.DataFrame({"x": grid, "y": model.predict(grid[:, None])})).mark_line()
history = alt.Chart(pd.DataFrame(losses[::4], columns=["step", "train", "test"]).melt("step"))
sweep = alt.Chart(by_degree(x, y)).mark_line(point=True)
now = alt.Chart(pd.DataFrame({"degree": [degree]})).mark_rule().encode(x="degree")
charts = (
    points.encode(x="x", y="y", tooltip=["x", "y"]) + curve.encode(x="x", y="y"),
    history.mark_line().encode(alt.X("step").scale(type="log"), y="value", color="variable"),
    sweep.encode(x="degree", y="value", color="variable", tooltip=["degree", "value"]) + now,
)
for column, chart in zip(st.columns(3), charts, strict=True):
    column.altair_chart(chart)
