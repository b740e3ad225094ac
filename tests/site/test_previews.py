"""A cited thing shows in place, by mouse, keyboard or finger."""

import json

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.site.reading import follow, ids, pages, read
from tests.site.visit import violations

pytestmark = pytest.mark.xdist_group("previews")

PAGE, LINK = "book/cheat-sheet.html", "article a[href$='#thm-weak-duality']"


def test_every_citation_has_a_preview_that_can_stand_on_any_page(site):
    kinds = ("thm-", "lem-", "def-", "prop-", "eq-", "fig-", "lab-", "term-")
    cited = set()
    for page in (site / name for name in pages(site) if name.startswith("book/")):
        for link in read(page).article.select("a.reference.internal:not(.headerlink)"):
            target, label = follow(page, link["href"])
            assert "previewed" in link["class"] or not label.startswith(kinds), link
            if "previewed" in link["class"]:
                cited.add((target, label))
    assert all(any(label.startswith(kind) for _, label in cited) for kind in kinds)
    for target, label in cited:
        script = (site / "_previews" / target.stem / f"{label}.js").read_text()
        piece = BeautifulSoup(json.loads(script.split("=", 1)[1].strip("; \n"))["html"], "lxml")
        own = {element["id"] for element in piece.select("[id]")}
        assert f"preview-{label}" in own
        assert own.isdisjoint(ids(target))
        assert {use["xlink:href"][1:] for use in piece.find_all("use")} <= own
        assert not piece.select("a[href^='#'], input, [display=none]")


def test_hovering_shows_it_and_the_mouse_can_enter_it(tab, home):
    tab.goto(f"{home}/{PAGE}")
    card = tab.get_by_role("dialog", name="Preview of Theorem 3.3")
    tab.locator(LINK).first.hover()
    expect(card.locator("math").first).to_be_visible()
    card.hover()
    assert violations(tab) == []
    expect(card).to_be_in_viewport(ratio=1)
    tab.mouse.move(1, 1)
    expect(card).to_be_hidden()


def test_the_keyboard_shows_it_enters_it_and_dismisses_it(tab, site):
    tab.goto((site / PAGE).as_uri())
    link, card = tab.locator(LINK).first, tab.get_by_role("dialog")
    link.focus()
    expect(card).to_contain_text("Weak duality")
    expect(link).to_have_attribute("aria-describedby", "preview-text")
    tab.keyboard.press("ArrowDown")
    expect(card.locator("#preview-text")).to_be_focused()
    tab.keyboard.press("Escape")
    expect(card).to_be_hidden()
    expect(link).to_be_focused()
    tab.keyboard.press("Enter")
    tab.wait_for_url("**/duality.html#thm-weak-duality")


def test_a_tap_shows_it_in_place_and_it_leads_on(phone, site):
    phone.goto((site / PAGE).as_uri())
    phone.evaluate("laidOut")
    link, card = phone.locator(LINK).first, phone.get_by_role("dialog")
    link.tap()
    expect(card).to_be_in_viewport(ratio=1)
    card.get_by_role("button", name="Close").tap()
    expect(card).to_be_hidden()
    assert phone.url.endswith(PAGE)
    link.tap()
    card.get_by_role("link", name="Go to Theorem 3.3").tap()
    phone.wait_for_url("**/duality.html#thm-weak-duality")
