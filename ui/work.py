"""Long work on a page: it shows its progress, waits its turn, and stops when it is outdated."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

import streamlit as st

from core.messages import tr
from core.progress import pulse, watched

from . import server
from .turns import Run, Turns

_QUIET = 0.5  # seconds before the bar appears
_EVERY = 0.15
_ASK_EVERY, _WAIT = 0.01, 0.1
_TRIM_EVERY = 2.0

_turns = Turns()
_run: ContextVar[Run] = ContextVar("run")


@contextmanager
def working() -> Iterator[None]:
    """Around all that a page computes."""
    slot, bar = st.empty(), None
    due, shown, trimmed = time.monotonic() + _QUIET, math.nan, 0.0

    def show(fraction: float) -> None:
        nonlocal due, bar, shown, trimmed
        if time.monotonic() < due or (fraction == shown and run.since is None):
            return
        bar = bar or slot.container(key="progress").empty()
        bar.progress(min(fraction, 1.0), tr("Working… you can change a control at any time."))
        if run.worked > trimmed + _TRIM_EVERY:
            server.trim_memory()
            trimmed = run.worked
        due, shown = time.monotonic() + _EVERY, fraction

    with _turns.joined() as run, _in_turn(run, show):
        _run.set(run)
        pulse()
        yield
    if bar is not None:
        slot.empty()


class OutOfTime(Exception):
    """Spare work has used up its budget."""


@contextmanager
def in_spare_time(seconds: float) -> Iterator[None]:
    """For a page's last work, which nobody waits for. It ends after `seconds`, done or not."""
    run, end = _run.get(), time.monotonic() + seconds

    def check(fraction: float) -> None:
        if time.monotonic() >= end:
            raise OutOfTime

    run.is_spare = True
    with suppress(OutOfTime), _in_turn(run, check):
        yield


@contextmanager
def _in_turn(run: Run, listener: Callable[[float], None]) -> Iterator[None]:
    due = 0.0

    def take_turn(fraction: float) -> None:
        nonlocal due
        while time.monotonic() >= due:
            st.session_state.get("visit")  # any use of the session lets Streamlit stop this run
            listener(fraction)
            if _turns.may_work(run):
                due = time.monotonic() + _ASK_EVERY
            else:
                run.called.wait(_WAIT)

    with watched(take_turn):
        yield
