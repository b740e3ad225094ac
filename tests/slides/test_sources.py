"""A slide paraphrases the book, so it must be reread when the passage behind it changes."""

import hashlib
import re
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest

from tests.contents import ROOT
from tests.slides.decks import DECKS, slide_texts

RECORDED = tomllib.loads(Path(__file__).with_name("sources.toml").read_text("utf-8"))
PAGES = {page for deck in DECKS.values() for page in deck.chapters}
BOOK = "\n".join((ROOT / f"{page}.md").read_text("utf-8") for page in sorted(PAGES))
STATEMENT = "thm|lem|prop|cor|def|alg"


def sources(heading, text):
    """Return the statements that a slide draws in or names and, for a proof, the sections too."""
    kinds = f"{STATEMENT}|sec" if heading.startswith("Proof:") else STATEMENT
    return re.findall(rf"\]\(((?:{kinds})-[a-z0-9-]+)", text)


SLIDES = defaultdict(list)
for deck in DECKS:
    for heading, text in slide_texts(deck).items():
        for label in sources(heading, text):
            SLIDES[label].append(f"{deck}/{heading}")


def words(label, with_proof):
    """Return a section without its code, or a statement with or without the next proof."""
    if label.startswith("sec-"):
        section = re.search(rf"\({label}\)=\n(#+) (.*?)\n\1 ", BOOK, re.DOTALL)[2]
        return re.sub(r"```.*?\n```", "", section, flags=re.DOTALL).split()
    statement = re.compile(rf":label: {label}\n(.*?)\n:::", re.DOTALL).search(BOOK)
    proof = re.compile(r"\{prf:proof\}(.*?)\n:::", re.DOTALL).search(BOOK, statement.end())
    return statement[1].split() + (proof[1].split() if with_proof else [])


@pytest.mark.parametrize("label", sorted(SLIDES))
def test_the_passage_is_the_one_that_the_slides_were_read_against(label):
    passage = words(label, with_proof=any("/Proof:" in slide for slide in SLIDES[label]))
    checksum = hashlib.sha256(" ".join(passage).encode()).hexdigest()[:8]
    assert RECORDED.get(label) == checksum, (
        f"Reread {SLIDES[label]} against the book. Then put in tests/slides/sources.toml:\n"
        f'{label} = "{checksum}"'
    )


def test_every_proof_names_its_source_and_nothing_else_is_recorded():
    proofs = {f"{d}/{h}" for d in DECKS for h in slide_texts(d) if h.startswith("Proof:")}
    assert proofs - {slide for slides in SLIDES.values() for slide in slides} == set()
    assert RECORDED.keys() == SLIDES.keys()
