"""Every page of the site passes every check."""

import pytest

from tests.site import reading, visit


@pytest.mark.parametrize("check", reading.CHECKS, ids=lambda check: check.__name__)
def test_the_file(site, name, check):
    assert list(check(site / name)) == []


@pytest.mark.parametrize("check", visit.CHECKS)
def test_in_the_browser(faults, name, check):
    assert faults(name)[check] == []
