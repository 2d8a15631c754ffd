"""Charts that follow a held slider or a clock. `live.js` relays; every number is computed here."""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st

from core import InputError, limits
from core.cache import cached_alone
from core.charts import Plot
from core.charts.live import frame_of
from core.experiment.settings import Settings
from core.messages import tr
from core.progress import pulse

from .work import in_spare_time

Sliders = Mapping[str, Mapping[Any, str]]  # for each setting, the label of each of its values

_SCRIPT = Path(__file__).with_name("live.js").read_text("utf-8")


@dataclass(frozen=True, eq=False)
class Scene:
    """What a page shows at one position of a slider, or at one step."""

    plots: Mapping[str, Plot]
    text: str = ""
    label: str = ""  # of a step


def mount() -> None:
    """Once in every run, ahead of the page."""
    _relay("menu")


def player(
    sliders: Sliders, settings: Settings, table: object, starts_at_end: bool = False
) -> None:
    """Buttons and a slider for the scenes that `follow` plays.

    Call it before drawing the charts: it also withdraws frames that were made for other settings.
    """
    labels = {"play": tr("Play"), "pause": tr("Pause"), "step": tr("One step"), "scrub": tr("Step")}
    _relay("player", labels=labels, end=starts_at_end, context=_context(sliders, settings, table))


def text(settled: str) -> None:
    """Text that a scene's own replaces while it is shown."""
    with st.container(key="live-text"):
        st.text(settled, width="stretch")


def settle(sliders: Sliders, settings: Settings, table: object = None) -> None:
    """Tell the browser which positions the charts just drawn are for."""
    key, context = _key(sliders, settings), _context(sliders, settings, table)
    _relay("page", sliders=list(sliders), key=key, context=context)


def follow(
    scene: Callable[..., Scene],
    sliders: Sliders,
    settings: Settings,
    table: object = None,
    played: Callable[..., Scene | None] | None = None,
) -> None:
    """The last call of a page: send `scene(settings, table)` for each slider's labelled values.

    Those nearest the current values come first; beyond the budget, charts update on release.
    `played(settings, table, number)` gives the steps to play, and then None.
    """
    held, steps, columns = dict[str, Any](), list[Any](), dict[str, int]()

    def hold(name: str, values: list[Any]) -> Iterator[None]:
        here = values.index(settings[name])
        for _, value in sorted(enumerate(values), key=lambda pair: abs(pair[0] - here)):
            with suppress(InputError):  # it is told if the user does go there
                moved = settings.replace(**{name: value})
                held[_key(sliders, moved)] = _packed(_frame(scene, moved, table), columns)
            yield

    def play() -> Iterator[None]:
        found: list[Any] = []
        with suppress(InputError):  # the chart has said why
            while played and (frame := _frame(played, settings, table, len(found))):
                found.append(_packed(frame, columns))
                yield
        steps.extend(found)  # all or none

    _relay("drawn")
    with in_spare_time(limits.LIVE_SECONDS):
        _share_time([play(), *(hold(name, list(labels)) for name, labels in sliders.items())])
    key, context = _key(sliders, settings), _context(sliders, settings, table)
    _relay("frames", held=held, steps=steps, columns=list(columns), key=key, context=context)


def _share_time(jobs: list[Iterator[None]]) -> None:
    """The job that has had the least time goes next, so that a slow one starves no other."""
    spent = dict.fromkeys(jobs, 0.0)
    while spent:
        job, began = min(spent, key=spent.__getitem__), time.thread_time()
        pulse()
        if next(job, spent) is spent:
            del spent[job]
        else:
            spent[job] += time.thread_time() - began


def _packed(frame: dict[str, Any], columns: dict[str, int]) -> dict[str, Any]:
    """Each column is replaced by its number, so that equal ones, such as x, are sent once."""

    def numbered(node: Any) -> Any:
        if isinstance(node, str):
            return columns.setdefault(node, len(columns))
        return {name: numbered(own) for name, own in node.items()}

    return frame | {"charts": numbered(frame["charts"])}


@cached_alone
def _frame(make: Callable[..., Scene | None], *arguments: Any) -> dict[str, Any]:
    scene = make(*arguments)
    return (
        {"charts": frame_of(scene.plots), "text": scene.text, "label": scene.label} if scene else {}
    )


def _key(sliders: Sliders, settings: Settings) -> str:
    return "|".join(labels[settings[name]] for name, labels in sliders.items())


def _context(sliders: Iterable[str], settings: Settings, table: object) -> str:
    """Frames stay valid while all but the sliders stays the same."""
    return str(hash((settings.replace(**dict.fromkeys(sliders)), table)))


def _relay(kind: str, **data: Any) -> None:
    # Registering is cheap, and each of Streamlit's runtimes needs it once.
    component = st.components.v2.component("overfit_lab_live", js=_SCRIPT, isolate_styles=False)
    component(key=f"live-{kind}", data=json.dumps(data | {"kind": kind}, separators=(",", ":")))
