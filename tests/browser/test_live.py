"""Charts that follow the hand and the clock. They lean on Streamlit's markup, which this guards."""

import re

import numpy as np
import pytest
from browsing import CHARTS, assert_drawn, figures, link

from benchmarks.library import table
from benchmarks.serving import grab

# Where every drawn line, rule and point of a chart lies, as shares of its frame.
SHAPES = """chart => {
    const frame = chart.querySelector(".role-frame .background").getBoundingClientRect();
    const marks = [...chart.querySelectorAll(".role-mark :is(path, line)")].filter(mark =>
        mark.getAttribute("opacity") !== "0" && !mark.parentNode.classList.contains("mark-rect"));
    return marks.flatMap(mark => {
        const count = mark.parentNode.classList.contains("mark-symbol") ? 1 : 9;
        return Array.from({length: count}, (_, k) => {
            const at = mark.getPointAtLength(mark.getTotalLength() * k / 8)
                .matrixTransform(mark.getScreenCTM());
            return [(at.x - frame.x) / frame.width, (at.y - frame.y) / frame.height];
        });
    });
}"""


def shapes(page, count=3):
    page.wait_for_timeout(150)
    return [np.array(page.locator(CHARTS).nth(k).evaluate(SHAPES)) for k in range(count)]


def differ(before, after):
    """By more than two pixels or so."""
    return [
        a.shape != b.shape or not np.allclose(a, b, atol=0.008)
        for a, b in zip(before, after, strict=True)
    ]


@pytest.mark.parametrize("path", ["", "/?data=moons&lam=0.01"])
@pytest.mark.parametrize(("name", "positions"), [("Degree", (1, 3, 6, 4)), ("λ", (14, 16, 18, 12))])
def test_charts_follow_a_held_slider_and_equal_the_settled_ones(
    serving, visit, path, name, positions
):
    page = visit(path)
    address, before, drag = page.url, shapes(page), grab(page, name)
    for position in positions:
        drag(position)
        live = shapes(page)
        assert all(differ(before, live))
        before = live
    assert page.url == address
    for stale in (".st-key-settled-figures", ".st-key-settled-verdict", ".st-key-settled-details"):
        assert float(page.locator(stale).evaluate("e => getComputedStyle(e).opacity")) < 0.5
    page.mouse.up()
    serving.settle(page)
    assert page.url != address
    assert page.evaluate("document.body.value") is None
    assert not any(differ(live, shapes(page)))


def test_without_frames_the_charts_fade_and_update_on_release(serving, visit):
    page = visit()
    page.evaluate("overfitLab.frames.held = {}")
    before = figures(page)
    grab(page, "Degree")(3)
    assert float(page.locator(CHARTS).first.evaluate("e => getComputedStyle(e).opacity")) < 0.5
    page.mouse.up()
    serving.settle(page)
    assert (link(page)["degree"], figures(page) != before) == ("4", True)


def test_descent_plays_pauses_steps_and_scrubs_on_the_fit_page(visit):
    page = visit()
    settled, step = shapes(page), page.locator(".player output")
    page.context.set_offline(True)
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("overfitLab.step > 3")
    page.get_by_role("button", name="Pause").click()
    paused, label = shapes(page), step.inner_text()
    assert differ(settled, paused) == [True, True, False]
    page.wait_for_timeout(400)
    assert step.inner_text() == label
    page.get_by_role("button", name="One step").click()
    assert (step.inner_text() != label, differ(paused, shapes(page))[0]) == (True, True)
    page.get_by_role("slider", name="Step").fill("0")
    assert step.inner_text() == "Step 0"
    page.get_by_role("slider", name="Step").press("End")
    assert not differ(settled, shapes(page))[0]


def rule(page):
    box = page.locator(".st-key-live-text")
    return box.get_attribute("data-text") or box.inner_text()


def test_the_bowl_plays_with_the_update_rule(visit):
    page = visit("/descent")
    assert page.locator(CHARTS).nth(1).bounding_box()["y"] < 350
    before, first = shapes(page, 4), rule(page)
    page.get_by_role("button", name="One step").click()
    assert re.findall(r"= (\S+)$", first, re.M)[-1] == re.findall(r"  = (\S+) −", rule(page))[-1]
    page.get_by_role("button", name="Play").click()
    page.get_by_role("button", name="Play").wait_for()
    assert all(differ(before, shapes(page, 4)))


def test_a_line_can_be_fitted_by_hand_and_descent_starts_there(serving, visit):
    page = visit("/descent")
    before, first = shapes(page, 4), rule(page)
    grab(page, "w")(30)
    live, held = shapes(page, 4), rule(page)
    assert (all(differ(before, live)), held != first) == (True, True)
    page.mouse.up()
    serving.settle(page)
    assert (rule(page), differ(live, shapes(page, 4))[0]) == (held, False)
    box = page.locator(CHARTS).nth(1).locator(".role-frame .background").first.bounding_box()
    page.mouse.click(box["x"] + box["width"] * 0.2, box["y"] + box["height"] * 0.1)
    serving.settle(page)
    assert float(link(page)["start_w"]) < -1 < 3 < float(link(page)["start_b"])


@pytest.mark.parametrize("query", ["lesson=5&step=2", "lesson=6&step=3", "lesson=3&step=2"])
def test_a_lessons_slider_is_live_and_in_the_link(serving, visit, query):
    page = visit(f"/lessons?{query}")
    assert not page.get_by_test_id("stSidebar").is_visible()
    slider, before = page.get_by_role("slider"), shapes(page, 1)
    position = int(slider.input_value() == "0")
    grab(page, slider.get_attribute("aria-label"))(position)
    live, status = shapes(page, 1), rule(page)
    assert differ(before, live) == [True]
    page.mouse.up()
    serving.settle(page)
    assert link(page)["position"] == str(position + 1)
    again = visit(f"/lessons?{page.url.partition('?')[2]}")
    assert (differ(live, shapes(again, 1)), rule(again)) == ([False], status)


def test_points_can_be_clicked_in_from_nothing(serving, visit):
    page = visit("/?data=points&degree=1")
    page.get_by_role("button", name="Remove all").click()

    def click(x, y):
        serving.settle(page)
        box = page.locator(f"{CHARTS} .role-frame .background").first.bounding_box()
        page.mouse.click(
            box["x"] + box["width"] * (x + 0.125) / 10.25,
            box["y"] + box["height"] * (10.125 - y) / 10.25,
        )
        serving.settle(page)
        return re.findall("points=([^&]+)", page.url)

    click(1, 2), click(5, 4), click(2, 9)
    assert click(9, 6) == ["1_2", "5_4", "2_9", "9_6"]
    assert click(2, 9) == ["1_2", "5_4", "9_6"]
    assert assert_drawn(page) == 4
    assert "0.5 × x" in page.get_by_test_id("stCode").inner_text()


@pytest.mark.parametrize("width", [390, 820, 1280])
@pytest.mark.parametrize("path", ["", "/descent", "/?data=penguins&target=species&degree=1"])
def test_nothing_is_clipped_or_squeezed(serving, visit, path, width):
    page = visit(path)
    page.set_viewport_size({"width": width, "height": 800})
    serving.settle(page)
    for chart in page.locator(CHARTS).all():
        box = chart.bounding_box()
        assert box["width"] > 230
        assert box["x"] + box["width"] <= width
    clipped = (
        page.get_by_test_id("stMain")
        .locator(".katex-html .base, svg.marks")
        .evaluate_all(
            """parts => parts.filter(part => part.getBoundingClientRect().right >
            part.closest('.stElementContainer').getBoundingClientRect().right + 1).length"""
        )
    )
    assert clipped == 0


def test_frames_of_the_last_table_are_not_shown_on_a_new_one(serving, visit):
    page = visit("/?degree=9")  # an upload moves the slider, to a degree that has a frame
    frame, names = table(400_000, 2)
    content = frame[[*names, "label"]].round(4).to_csv(index=False).encode()
    page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(
        {"name": "new.csv", "mimeType": "text/csv", "buffer": content}
    )
    page.get_by_text("Probability of 1").first.wait_for(timeout=120_000)
    assert page.evaluate("document.body.value") is None
