import json

import matplotlib
import numpy as np
import pytest
from bs4 import BeautifulSoup

from kktbook import plots
from kktbook.display import below, fixed

matplotlib.use("agg")


def test_each_state_keeps_its_own_drawing_and_text_stays_text(monkeypatch):
    monkeypatch.setenv("KKTBOOK_BUILD", "1")
    fig, ax = plots.figure()
    sliders = plots.Slider("<a>", [1, 2], start=2), plots.Slider("b", ["x", "y", "z"], start="x")
    lab = plots.Lab(fig, *sliders, alt='"><script>', hint="<b>try</b>", ghosts=[1])
    for a, b in lab:
        plots.arrow(ax, (0, 0), (0.3 * a, 0.5), b)
        lab.readout({"a<b": f"${a}{b}"})
    bundle = lab._repr_mimebundle_()
    soup = BeautifulSoup(bundle["text/html"], "lxml")
    assert bundle["application/pdf"].startswith(b"%PDF")
    assert "faint: &lt;a&gt; = 1" in bundle["image/svg+xml"]
    assert not soup.select("script, a, b")
    assert {g["data-state"] for g in soup.select("[data-state]")} == set("012345")
    assert {g["data-state"] for g in soup.select("[data-state]:not([display])")} == {"3"}
    assert json.loads(soup.div["data-lab"])["readouts"][3] == {"a<b": "$2x"}


def test_a_lab_shows_minus_signs_and_its_still_reads_as_text(monkeypatch):
    monkeypatch.setenv("KKTBOOK_BUILD", "1")
    slider = plots.Slider("c", [-1e-5, -2], start=-2)
    lab = plots.Lab(plots.figure(2)[0], slider, alt="", hint="A low c is a risk.")
    for c in lab:
        lab.readout({"g": fixed(c, 1), "m ≤ 1": 0.5, "set": "half-plane"})
    bundle = lab._repr_mimebundle_()
    assert slider.labels == ["−1e-05", "−2"]
    still = bundle["image/svg+xml"].replace("\xa0", " ")
    assert "c = −2,   g = −2.0,   m ≤ 1: 0.5,   set: half-plane" in still
    assert "A low <var>c</var> is a risk." in bundle["text/html"]


def test_a_start_outside_the_values_is_refused():
    with pytest.raises(ValueError, match="not one of the values of the slider c"):
        plots.Slider("c", [1, 2], start=1.5)


def test_too_many_states_are_refused():
    with pytest.raises(ValueError, match="at most 400"):
        plots.Lab(plots.figure()[0], plots.Slider("c", range(401), start=0), alt="", hint="")


def test_a_vertical_street_is_drawn_where_it_belongs():
    _, ax = plots.figure()
    plots.street(ax, [2, 0], -1)
    assert ax.lines[0].get_xdata() == pytest.approx([0.5, 0.5])


def test_display():
    assert fixed([-1e-9, 2], 2) == "(0.00, 2.00)"
    assert below([1e-14, -1e-13], 1e-12) == "below 1e-12"
    assert below([-1e-3], 1e-12) == "1.00e-03"
    assert below(np.nan, 1e-12) == "nan"
