"""What one server needs in order to stay quick, small and private with many visitors."""

import ctypes
import gc
import logging
import sys
import threading
from functools import cache

import pyarrow as pa
from threadpoolctl import threadpool_limits

from core.cache import Cache

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_collecting = threading.Lock()


@cache
def tune() -> None:
    """Each step is optional: one that another version of a library breaks is logged and skipped."""
    for step in (share_cores, return_freed_memory, keep_uploads_in_memory):
        try:
            step()
        except Exception:
            logging.getLogger(__name__).warning("Skipped %s.", step.__name__, exc_info=True)


def share_cores() -> None:
    """Visitors already share the cores; BLAS threads on top of that only fight each other."""
    threadpool_limits(1)


def return_freed_memory() -> None:
    pa.set_memory_pool(pa.system_memory_pool())  # Arrow's own allocator keeps what is freed
    # Left to itself, glibc lets each of its 16 heaps keep up to 64 MB of freed memory.
    _call_glibc("mallopt", _M_ARENA_MAX, 1)
    _call_glibc("mallopt", _M_MMAP_THRESHOLD, 10 * 2**20)
    _call_glibc("mallopt", _M_TRIM_THRESHOLD, 4 * 2**20)


def keep_uploads_in_memory() -> None:
    """The web server would write each upload beyond 1 MB to a temporary file; 0 means never."""
    from starlette.formparsers import MultiPartParser

    MultiPartParser.spool_max_size = 0


def release(results: Cache) -> None:
    """Drop a departed visitor's results, and hand their memory back once their run has stopped."""
    results.clear()
    if _collecting.acquire(blocking=False):  # one collection serves a class that leaves together
        timer = threading.Timer(1, _hand_back)
        timer.daemon = True
        timer.start()


def _hand_back() -> None:
    _collecting.release()
    gc.collect()
    trim_memory()


def trim_memory() -> None:
    """Hand back the free pages amid the heap, which long work leaves many of."""
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
