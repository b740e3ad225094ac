"""Each check can fail: it finds its fault in a damaged copy of the first chapter."""

import random
import shutil

import pytest

from tests.site import reading, visit

pytestmark = pytest.mark.xdist_group("damaged page")

STYLES = """<style>
  html { overscroll-behavior: none }
  #site-contents { display: none !important }
  .quiz-option.right { background: lime }
  .lab [data-room] { display: none }
  .lab input { pointer-events: none }
  #fig-cusp img { filter: none }
  #faint { color: light-dark(#eee, #222) }
</style>"""
ADDED = r"""
  <p id="faint">Faint words, {prf:ref}`thm-raw`, <span class="math">\(\nosuchcommand\)</span></p>
  <p id="thm-tangency" style="width: 500px"><a href="#nowhere">a</a> <a href="gone.html">b</a></p>
  <p style="overflow: auto; white-space: nowrap; width: 20px">a paragraph that scrolls</p>
  <p><span class="xref std std-term">slack</span></p>
  <img src="missing.svg" alt="A plot"> <script src="ballast.js"></script>
  <script>fetch("http://third-party.invalid/").catch(() => {}); undefinedFunction()</script>
"""
DAMAGE = {
    "</head>": f"{STYLES}</head>",
    "</article>": f"{ADDED}</article>",
    'href="#eq-rectangle" title': 'href="#sec-tangency" title',
    'data-state="0" display="none"': 'data-state="0"',
    "<dd><span>16.00</span>": "<dd><b></b><span>16.00</span>",
    "../notebooks/equality-constraints": "../notebooks/workbook",
    reading.EDITION: "",
}


@pytest.fixture(scope="module")
def damaged(site, tmp_path_factory):
    copy = shutil.copytree(site, tmp_path_factory.mktemp("damaged") / "site")
    path = copy / "book" / "equality-constraints.html"
    html = path.read_text("utf-8")
    for old, new in DAMAGE.items():
        assert old in html
        html = html.replace(old, new)
    path.write_text(html, "utf-8")
    path.with_name("ballast.js").write_text(f"// {random.Random(0).randbytes(400_000).hex()}")
    return path


@pytest.fixture(scope="module")
def found(browser, damaged):
    from_file = {check.__name__: list(check(damaged)) for check in reading.CHECKS}
    return from_file | visit.visit(browser, damaged)


SIGNS = [
    ("duplicate_ids", "thm-tangency"),
    ("broken_links", "#nowhere"),
    ("broken_links", "gone.html"),
    ("raw_markup", "thm-raw"),
    ("poor_alt_text", "A plot"),
    ("missing_permalinks", "eq-rectangle"),
    ("stray_glossary_terms", "slack"),
    ("missing_edition", reading.EDITION),
    ("missing_notebook", "workbook"),
    ("requests", "third-party.invalid"),
    ("requests", "missing.svg"),
    ("weight", "bytes"),
    ("errors", "undefinedFunction"),
    ("formulas", "nosuchcommand"),
    ("sideways", "px wide"),
    ("sideways", "<p"),
    ("navigation", "[False, False, False]"),
    ("figures", "fig-cusp in dark"),
    ("quizzes", "gives its answer away"),
    ("labs", "A drag leaves"),
    ("labs", "shows"),
    ("labs", "jumps"),
    ("labs without scripts", "shows"),
    ("axe in light", "faint"),
    ("axe in dark", "faint"),
]


@pytest.mark.parametrize(("check", "sign"), SIGNS)
def test_the_check_finds_its_fault(found, check, sign):
    assert any(sign in fault for fault in found[check]), found[check]


def test_every_check_is_tried(found):
    assert set(found) == {check for check, _ in SIGNS}
