"""A real server, and visitors without a browser."""

import sys
import time

import psutil
import pytest
from tables_for_tests import cubic

from benchmarks.serving import serve
from benchmarks.visitor import Visitor


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's count of bytes written")
def test_an_upload_is_never_written_to_disk():
    content = cubic(200_000).to_csv(index=False).encode()
    with serve(env={"PYTHONDONTWRITEBYTECODE": "1"}) as server, Visitor(server) as visitor:
        process = psutil.Process(server.pid)
        before = process.io_counters().write_chars
        visitor.upload(content)
        assert (visitor.link["data"], visitor.errors) == (["upload"], [])
        assert process.io_counters().write_chars - before < len(content) / 100


@pytest.mark.skipif(sys.platform != "linux", reason="other systems keep freed memory in reserve")
def test_memory_is_given_back_when_a_visitor_has_left():
    content = cubic(1_000_000).round(5).to_csv(index=False).encode()
    with serve(env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "6"}) as server:
        memory = psutil.Process(server.pid).memory_info
        with Visitor(server) as visitor:
            before = memory().rss
            visitor.upload(content)
            allowed = before + (memory().rss - before) / 2
        deadline = time.monotonic() + 30
        while memory().rss > allowed and time.monotonic() < deadline:
            time.sleep(0.5)
        assert memory().rss <= allowed
