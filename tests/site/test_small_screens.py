"""On a phone, and under a strong zoom."""

import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.site.reading import pages, read
from tests.site.visit import PROBES

pytestmark = pytest.mark.xdist_group("small screens")

TICK_LABEL = 10.5  # points


def test_a_tap_on_the_dimmed_page_closes_the_contents_and_presses_nothing(phone, site):
    phone.goto(f"{(site / 'book/duality.html').as_uri()}#ex-dual-by-hand")
    fold = phone.locator("#sol-dual-by-hand")
    phone.evaluate(f"{PROBES}; probes.settle()")
    fold.evaluate("e => (e.scrollIntoView({block: 'center'}), probes.settle())")
    box, menu = fold.bounding_box(), phone.locator(".menu").bounding_box()
    phone.touchscreen.tap(menu["x"] + 20, menu["y"] + 20)  # a locator's tap would scroll first
    expect(phone.locator("#site-contents")).to_be_visible()
    assert fold.bounding_box() == box
    beneath = box["x"] + box["width"] - 10, box["y"] + 15
    phone.touchscreen.tap(*beneath)
    expect(phone.locator("#site-contents")).to_be_hidden()
    phone.evaluate("probes.settle()")
    assert fold.get_attribute("open") is None
    phone.touchscreen.tap(*beneath)  # the same tap does press it, once nothing is dimmed
    expect(fold).to_have_attribute("open", "")


def test_a_printed_table_says_when_it_scrolls(phone, site):
    phone.goto((site / "book/projects.html").as_uri())
    phone.evaluate(f"{PROBES}; probes.unfold()")
    signs = phone.locator(".output pre").evaluate_all(
        """tables => tables.map(pre => [pre.scrollWidth > pre.clientWidth,
            getComputedStyle(pre.parentElement, "::before").content.includes("Scroll")])"""
    )
    assert {tuple(pair) for pair in signs} == {(True, True), (False, False)}


def test_code_wraps_under_its_indentation_and_is_selected_as_it_was_written(phone, site):
    path = site / "book/solving-in-practice.html"
    phone.goto(path.as_uri())
    phone.evaluate(f"{PROBES}; probes.unfold()")
    code = phone.locator(".cell_input pre")
    assert code.evaluate_all("all => all.filter(e => e.scrollWidth > e.clientWidth)") == []
    selected = code.evaluate_all(
        "all => all.map(e => (getSelection().selectAllChildren(e), `${getSelection()}`.trimEnd()))"
    )
    assert selected == [pre.text.rstrip() for pre in read(path).select(".cell_input pre")]
    line = phone.locator(".cell_input .line", has_text="found = minimize(f, [5.0]")
    tokens = line.locator("span").evaluate_all("all => all.map(e => e.getBoundingClientRect())")
    continuation = [token for token in tokens if token["top"] > tokens[0]["bottom"]]
    assert min(token["left"] for token in continuation) > tokens[0]["left"] + 10


def test_a_chapter_opens_without_its_sections_and_a_scroll_brings_them_at_once(phone, site):
    phone.add_init_script("window.setTimeout = () => {}")  # as if sections.js had not begun
    phone.goto((site / "book/soft-margin.html").as_uri())
    first = phone.locator("article > section > section").first
    assert first.bounding_box()["y"] > phone.viewport_size["height"]
    expect(first).to_have_css("content-visibility", "hidden")
    assert phone.locator("figure img").last.evaluate("figure => figure.naturalWidth") == 0
    phone.evaluate("scrollBy(0, 1000)")
    expect(first.locator("h2")).to_be_visible()


def test_copy_buttons_show_before_they_are_touched(phone, site):
    phone.goto((site / "book/index.html").as_uri())
    button = phone.locator("#cell-landing-audit .copy")
    expect(button).to_be_visible()
    expect(button).to_have_css("opacity", "1")


def test_every_figure_with_panels_side_by_side_can_stack(site):
    wide = [
        picture
        for name in pages(site)
        for picture in read(site / name).select("figure img, .lab > svg")
        if float(picture["width"].removesuffix("pt")) > (400 if picture.name == "svg" else 533)
    ]
    assert len(wide) > 40
    figures = [picture.find_parent("figure") for picture in wide]
    for figure in figures:
        if not figure.select("source, [data-stacked]"):  # then it must be one wide panel
            assert 'id="axes_2"' not in (site / "book" / figure.img["src"]).read_text("utf-8")


def test_a_stacked_panel_borrows_no_label_from_the_one_above(site):
    figures = sorted(site.glob("_images/*-stacked.svg"))
    assert len(figures) > 20
    for figure in figures:
        axes = BeautifulSoup(figure.read_bytes(), "xml").find_all(
            id=re.compile(r"matplotlib\.axis_")
        )
        named = {bool(y.find(id=re.compile("text_"), recursive=False)) for y in axes[1::2]}
        assert len(named) <= 1, figure.name


def test_stacked_panels_have_labels_that_can_be_read(phone, site):
    phone.goto((site / "book/kernels.html").as_uri())
    phone.evaluate(f"{PROBES}; probes.settle()")
    figure, lab = (
        phone.locator("#fig-ring-lifted img"),
        phone.locator("svg:has([data-stacked])").first,
    )
    assert figure.bounding_box()["height"] > figure.bounding_box()["width"]
    assert TICK_LABEL * figure.evaluate("e => 4 / 3 * e.width / e.previousSibling.width") > 11
    assert TICK_LABEL * lab.evaluate("e => e.getScreenCTM().a") > 11


@pytest.mark.parametrize("window", [(640, 360), (960, 470), (360, 640)], ids=str)
@pytest.mark.parametrize("page", ["kkt-conditions", "kernels"])
def test_a_labs_picture_and_sliders_fit_in_the_window_together(tab, site, page, window):
    """The first two windows are a laptop's and a desktop's at 200%."""
    tab.set_viewport_size(dict(zip(("width", "height"), window, strict=True)))
    tab.goto((site / f"book/{page}.html").as_uri())
    tab.evaluate(f"{PROBES}; probes.unfold()")
    assert tab.locator(".lab").count()
    for lab in tab.locator(".lab").all():
        lab.locator("svg").evaluate("e => (e.scrollIntoView(), probes.settle())")
        picture, slider = (lab.locator(part).last.bounding_box() for part in ("svg", "input"))
        masthead = tab.locator(".masthead").bounding_box()
        room = window[1] - max(0, masthead["y"] + masthead["height"])
        assert slider["y"] + slider["height"] - picture["y"] <= room
        assert picture["height"] > 0.44 * window[1]
