"""Show how far long work is. Each update is also where Streamlit stops a run that is outdated."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core.progress import watched

_QUIET = 0.5  # seconds of work before the bar appears
_EVERY = 0.15


@contextmanager
def working() -> Iterator[None]:
    slot = st.empty()
    due, bar = time.monotonic() + _QUIET, None

    def show(fraction: float) -> None:
        nonlocal due, bar
        if time.monotonic() >= due:
            bar = bar or slot.container(key="progress").empty()
            bar.progress(min(fraction, 1.0), "Working… you can change a control at any time.")
            due = time.monotonic() + _EVERY

    with watched(show):
        yield
    if bar is not None:
        slot.empty()
