"""Index the book with Pagefind, one small document for each thing that a search can return."""

import subprocess
from base64 import b64encode
from collections import defaultdict
from functools import partial
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from lxml.html import HtmlElement
from pagefind_bin import get_executable
from sphinx.application import Sphinx

from _ext.building.memory import remembered
from _ext.site.entries import Entry, entries
from _ext.site.written import article_of, by_id, page_file, write_data

USED = ("pagefind.js", "pagefind-entry.json", "*.pf_meta", "wasm.en.pagefind", "*/*.pf_*")


def keys(entry: Entry) -> list[str]:
    """Return the queries that name an entry exactly: its number, or the ends of a Python name."""
    if entry.kind != "Python":
        return [entry.number] if entry.number else []
    parts = entry.label.split(".")
    ends = [".".join(parts[i:]) for i in range(len(parts))]
    is_member = parts[-2][0].isupper() and "_" not in parts[-1]  # alone, "gap" is just a word
    return ends[:-1] if is_member else ends


def document(entry: Entry, meta: dict[str, str]) -> str:
    filters = [("part", "python" if entry.kind == "Python" else "text")]
    filters += [("key", key) for key in keys(entry)]
    tags = [
        f'<meta data-pagefind-{role}="{name}[content]" content="{escape(value)}">'
        for role, pairs in (("meta", list(meta.items())), ("filter", filters))
        for name, value in pairs
    ]
    text = escape(entry.text or entry.title)
    return f'<html lang="en"><head>{"".join(tags)}</head><body><p>{text}</p></body></html>'


def index_words(article: HtmlElement, marks: list[tuple[str, str]]) -> dict[str, str]:
    """Return the words of the book's index, under the label of the section that they lead to."""
    words: dict[str, str] = defaultdict(str)
    places = by_id(article)
    for value, target in marks:
        if target.startswith("index-") and target in places:
            for section in places[target].xpath("ancestor-or-self::section[@id][1]"):
                words[section.get("id")] += f" | {value}"
    return words


def documents(app: Sphinx, page: str, marks: list[tuple[str, str]]) -> list[str]:
    article, found = article_of(app, page), []
    things, indexed = list(entries(article)), index_words(article, marks)
    for entry in things:
        meta = {
            "title": entry.title,
            # A label is the author's own short name for a thing, as in def-licq.
            "index": " ".join(entry.label.split("-")[1:] or "-") + indexed[entry.label],
            "kind": entry.kind,
            "heading": entry.heading,
            "where": "" if entry is things[0] else things[0].heading,
            "address": f"{page}.html#{entry.label}",
        }
        found.append(document(entry, meta))
    return found


def index(texts: list[str]) -> dict[str, str]:
    """Return the files that Pagefind needs in the browser, in base 64."""
    with TemporaryDirectory() as folder:
        for i, text in enumerate(texts):
            Path(folder, f"{i}.html").write_text(text, "utf-8")
        subprocess.run([get_executable(), "--site", folder, "--silent"], check=True)
        bundle = Path(folder, "pagefind")
        return {
            file.relative_to(bundle).as_posix(): b64encode(file.read_bytes()).decode()
            for pattern in USED
            for file in bundle.glob(pattern)
        }


def write_index(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    texts, domain = [], app.env.domains["index"]
    for page in sorted(app.env.found_docs):
        marks = [(value, target) for _, value, target, *_ in domain.data["entries"].get(page, ())]
        inputs = page_file(app, page).read_text("utf-8"), marks
        texts += remembered(app, f"search/{page}", inputs, partial(documents, app, page, marks))
    write_data(app, "_search", index(texts))


def setup(app: Sphinx) -> None:
    # Sphinx would otherwise build an index of its own.
    app.connect("builder-inited", lambda app: setattr(app.builder, "search", False))
    app.connect("build-finished", write_index)
