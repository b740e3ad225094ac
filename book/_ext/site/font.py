"""Carry STIX Two Math, cut down to the characters that the site's formulas use.

It stands inside a stylesheet, so a page is laid out once, and not again when a font arrives.
"""

import base64
import html
import io
import re
from importlib.metadata import distribution
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont
from sphinx.application import Sphinx

from _ext.building.memory import remembered

SOURCE = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
# A browser draws a lone letter from the italic alphabets, and a root's sign with no character.
IMPLIED = {*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), *map(ord, "ℎ√0123456789")}
# In thousandths of an em. The font's own values drop a subscript below a letter's tail, and make
# a fraction in the text tall enough to touch the next line.
CONSTANTS = {
    "FractionNumeratorShiftUp": 420,
    "FractionDenominatorShiftDown": 380,
    "SubscriptBaselineDropMin": 0,
}


def adjust(font: TTFont) -> None:
    for name, value in CONSTANTS.items():
        getattr(font["MATH"].table.MathConstants, name).Value = value
    # A prime is set as a superscript, and Chromium does not choose the glyph drawn for that.
    glyphs = font.getBestCmap()
    glyphs.update({prime: f"{glyphs[prime]}.ssty" for prime in map(ord, "′″‴")})
    font["cmap"].tables = [table for table in font["cmap"].tables if table.cmap is glyphs]


def font_face(characters: set[str]) -> str:
    """Return the CSS rule that carries the font."""
    # The names hold the licence.
    cutter = subset.Subsetter(subset.Options(layout_features=[], hinting=False, name_IDs="*"))
    cutter.populate(unicodes=IMPLIED | set(map(ord, characters)))
    font, file = TTFont(str(SOURCE), recalcTimestamp=False), io.BytesIO()
    adjust(font)
    cutter.subset(font)
    font.flavor = "woff2"
    font.save(file)
    address = f"data:font/woff2;base64,{base64.b64encode(file.getvalue()).decode()}"
    return (
        "/* From STIX Two Math, by the STIX Fonts Project Authors: SIL Open Font License 1.1 */\n"
        f'@font-face {{ font-family: "Book Math"; src: url({address}); }}\n'
    )


def write_font(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    used: set[str] = set()
    for page in Path(app.outdir).rglob("*.html"):
        used.update(html.unescape("".join(re.findall("<math.*?</math>", page.read_text("utf-8")))))
    rule = remembered(app, "font", sorted(used), lambda: font_face(used))
    Path(app.outdir, "_static", "font.css").write_text(rule)


def setup(app: Sphinx) -> None:
    app.connect("build-finished", write_font, priority=800)
