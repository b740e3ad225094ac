from pathlib import Path

import pytest

from tests.contents import ROOT
from tests.pdf.reader import Printed


def pytest_addoption(parser):
    parser.addoption("--site", type=Path, default=ROOT / "_build" / "html", help="the built site")


@pytest.fixture(scope="session")
def site(request):
    folder = request.config.getoption("--site").resolve()
    if not (folder / "index.html").exists():
        pytest.fail(f"There is no built site in {folder}. Run `make test`.", pytrace=False)
    return folder


@pytest.fixture(scope="session")
def pdf(site):
    return Printed(site)
