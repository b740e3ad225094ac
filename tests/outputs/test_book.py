"""Every page of the built book shows what its expectations say, and the ledger is covered."""

from collections import Counter

import pytest

from tests.contents import PAGES
from tests.outputs import ledger
from tests.outputs.checker import HERE, page_faults, templates


@pytest.mark.parametrize("page", PAGES)
def test_page_shows_what_is_expected(site, page):
    if found := page_faults(site, page):
        pytest.fail("\n\n".join(found), pytrace=False)


def test_every_expectation_belongs_to_a_page():
    files = [*HERE.glob("expected/*.toml"), *HERE.glob("labs/*.py")]
    assert {file.stem for file in files} <= set(PAGES)


def test_no_value_of_the_ledger_goes_unchecked():
    texts = [text for page in PAGES for text in templates(page)]
    assert ledger.unchecked({entry for text in texts for entry in ledger.referenced(text)}) == []


def test_the_ledger_is_whole():
    kinds = Counter(value["kind"] for value in ledger.VALUES.values())
    assert len(ledger.CASES) == 34
    assert kinds["stated"] + kinds["noise"] + kinds["wrong"] == 133
