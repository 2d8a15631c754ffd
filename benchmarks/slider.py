"""From a key press on the Degree slider to redrawn charts, in Chromium, beside a plain page."""

import statistics
import time
from collections.abc import Iterator

from playwright.sync_api import Page

from .library import table
from .serving import CHARTS, ROOT, chromium, open_page, serve, settle, upload
from .timing import Comparison

PRESSES = 15
_STILL = 0.4  # seconds in which the driver leaves both cores to the page and the server

# The clock stops at the first frame after the last change inside the first three charts.
_STOPWATCH = """charts => {
    window.watch = {};
    document.addEventListener("keydown", event => watch = {pressed: event.timeStamp}, true);
    new MutationObserver(changes => {
        const top = [...document.querySelectorAll(charts)].slice(0, 3);
        if (changes.some(change => top.some(chart => chart.contains(change.target))))
            requestAnimationFrame(() => watch.drawn = performance.now());
    }).observe(document.body, {subtree: true, childList: true, attributes: true});
}"""


def press(page: Page, key: str = "ArrowRight") -> float:
    page.get_by_role("slider", name="Degree").focus()
    time.sleep(_STILL)
    page.keyboard.press(key)
    time.sleep(_STILL)
    page.wait_for_function("watch.drawn", polling=200)
    settle(page)
    return float(page.evaluate("watch.drawn - watch.pressed")) / 1000


def run() -> Iterator[Comparison]:
    plain = ROOT / "benchmarks" / "plain" / "page.py"
    with serve() as ours, serve(plain) as peer, chromium() as browser:
        for rows, goal in ((200, 2), (200_000, 8)):
            content = table(rows, 1)[0][["x0", "y"]].round(6).to_csv(index=False).encode()
            pages = [open_page(browser, server.url) for server in (ours, peer)]
            for page in pages:
                upload(page, "table.csv", content)
                page.evaluate(_STOPWATCH, CHARTS)
            # Every press goes to a degree not seen before, so no finished chart is reused.
            times = zip(*[[press(page) for page in pages] for _ in range(PRESSES)], strict=True)
            own, other = map(statistics.median, times)
            yield Comparison(f"Degree slider, {rows:,} rows", own, other, "plain page", goal)
            for page in pages:
                page.close()
