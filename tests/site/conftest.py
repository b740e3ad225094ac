import os
import shutil
from functools import cache

import pytest
from playwright.sync_api import sync_playwright

from tests.site.reading import pages
from tests.site.visit import visit

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


def pytest_generate_tests(metafunc):
    """Give a test every page of the site, and keep each page's tests on one worker."""
    if "name" in metafunc.fixturenames:
        # With no site there is still one case, for the fixture to fail with its advice.
        names = pages(metafunc.config.getoption("--site")) or ["index.html"]
        cases = [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in names]
        metafunc.parametrize("name", cases)


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if not chromium:
        pytest.fail("Install Chromium, or set CHROMIUM to the path of it.", pytrace=False)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="package")
def faults(browser, site):
    """What the browser found wrong with a page, by check. The page is loaded once for all."""
    return cache(lambda name: visit(browser, site / name))


@pytest.fixture
def tab(browser):
    """A desktop window, in which any script error fails the test."""
    errors = []
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        yield page
    assert errors == []
