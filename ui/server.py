"""What one server needs in order to stay quick and small with many visitors."""

import ctypes
import gc
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import pyarrow as pa
import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from threadpoolctl import threadpool_limits


@cache
def tune() -> None:
    # Visitors already share the cores; BLAS threads on top of that only fight each other.
    threadpool_limits(1)
    # Streamlit's sockets keep Nagle's algorithm, which holds back most of each answer for 40 ms.
    # It offers no handle to them. Later connections inherit the option from the listening one.
    for found in gc.get_objects():
        if type(found) is socket.socket and found.family in (socket.AF_INET, socket.AF_INET6):
            with suppress(OSError):
                if found.getsockname()[1] == st.get_option("server.port"):
                    found.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


class _Stay:
    """One connection of a visitor. Streamlit frees a visit only when a later one ends."""

    def __init__(self, session: str, forget: Callable[[], None]) -> None:
        self.session, self.forget = session, forget
        self.timer = threading.Timer(st.get_option("server.disconnectedSessionTTL") + 5, self._end)
        self.timer.daemon = True

    def _end(self) -> None:
        if runtime.exists() and not runtime.get_instance().is_active_session(self.session):
            self.forget()
            runtime.get_instance().uploaded_file_mgr.remove_session_files(self.session)
            _return_memory()


@st.cache_resource(scope="session", show_spinner=False, on_release=lambda stay: stay.timer.start())
def _stay(session: str, _forget: Callable[[], None]) -> _Stay:
    if earlier := st.session_state.get("stay"):
        earlier.timer.cancel()
    st.session_state["stay"] = _Stay(session, _forget)
    return st.session_state["stay"]


def after_leaving(forget: Callable[[], None]) -> None:
    """Call `forget`, and drop the visitor's uploads, once they can no longer reconnect."""
    if context := get_script_run_ctx():
        _stay(context.session_id, forget)


def _return_memory() -> None:
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
