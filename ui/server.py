"""What one server needs in order to stay quick, small and private with many visitors."""

import ctypes
import gc
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import pyarrow as pa
import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from threadpoolctl import threadpool_limits

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


@cache
def tune() -> None:
    # Visitors already share the cores; BLAS threads on top of that only fight each other.
    threadpool_limits(1)
    pa.set_memory_pool(pa.system_memory_pool())  # Arrow's own allocator keeps what is freed
    # Left to itself, glibc lets each of its 16 heaps keep up to 64 MB of freed memory.
    _call_glibc("mallopt", _M_MMAP_THRESHOLD, 32 * 2**20)
    _call_glibc("mallopt", _M_TRIM_THRESHOLD, 4 * 2**20)
    # The web server would write each upload beyond 1 MB to a temporary file; 0 means never.
    MultiPartParser.spool_max_size = 0
    # Streamlit's sockets keep Nagle's algorithm, which holds back most of each answer for 40 ms.
    # It offers no handle to them. Later connections inherit the option from the listening one.
    for found in gc.get_objects():
        if type(found) is socket.socket and found.family in (socket.AF_INET, socket.AF_INET6):
            with suppress(OSError):
                if found.getsockname()[1] == st.get_option("server.port"):
                    found.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def free_after_leaving(forget: Callable[[], None]) -> None:
    """End this visit two minutes after it leaves. Streamlit would wait for a later one to end."""
    if (context := get_script_run_ctx()) and runtime.exists():
        _countdown(context.session_id, forget)


# A session's resources are released as its browser disconnects.
@st.cache_resource(scope="session", show_spinner=False, on_release=threading.Timer.start)
def _countdown(session_id: str, _forget: Callable[[], None]) -> threading.Timer:
    # Just before it expires: after that, Streamlit holds the session but no longer finds it.
    seconds = max(st.get_option("server.disconnectedSessionTTL") - 5, 0)
    timer = threading.Timer(seconds, _end, [session_id, _forget])
    timer.daemon = True
    if earlier := st.session_state.get("countdown"):
        earlier.cancel()
    st.session_state["countdown"] = timer
    return timer


def _end(session_id: str, forget: Callable[[], None]) -> None:
    if runtime.get_instance().is_active_session(session_id):
        return
    runtime.get_instance().clear_user_info_for_session(session_id)  # closes it, from any thread
    forget()  # Streamlit keeps hold of the last session that it served, closed or not
    time.sleep(1)
    gc.collect()
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
