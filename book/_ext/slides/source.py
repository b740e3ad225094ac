"""Read a deck's Markdown into slides. docs/slides.md describes the format."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

MARKDOWN = MarkdownIt("commonmark", {"html": False, "typographer": True})
MARKDOWN.enable(["table", "smartquotes"]).use(
    dollarmath_plugin, allow_labels=False, double_inline=True
)
KINDS = (
    "Question",
    "Predict",
    "Lab",
    "Proof",
    "By hand",
    "Your turn",
    "Pitfall",
    "Quiz",
    "Summary",
)
HEADING = re.compile(rf"(?:({'|'.join(KINDS)}): )?(.+) \((\d+) min\)")
LABEL = re.compile(r"(!?)\[[^]]*\]\(([a-z]+-[a-z0-9-]+)[ )]")


class DeckError(Exception):
    """A fault in a deck's source, at a line of it."""

    def __init__(self, message: str, line: int = 1):
        super().__init__(message)
        self.line = line


@dataclass
class Slide:
    line: int
    part: str
    kind: str
    title: str
    minutes: int
    tokens: list[Token] = field(default_factory=list)


@dataclass
class Deck:
    name: str
    text: str
    title: str
    question: str
    chapters: list[str]

    @property
    def labels(self) -> set[tuple[str, bool]]:
        """Return each label in the deck, with whether it is drawn in or only named."""
        found = {(label, bool(mark)) for mark, label in LABEL.findall(self.text)}
        return found | {("chapter", False)}

    @property
    def minutes(self) -> int:
        return sum(map(int, re.findall(r"^## .* \((\d+) min\)$", self.text, re.MULTILINE)))

    def slides(self) -> list[Slide]:
        slides: list[Slide] = []
        tokens, part = iter(MARKDOWN.parse(self.text)), ""
        for token in tokens:
            line = token.map[0] + 1 if token.map else 1
            if token.type == "heading_open" and token.tag in ("h1", "h2"):
                words, _ = next(tokens).content, next(tokens)
                if token.tag == "h1":
                    part = words
                elif heading := HEADING.fullmatch(words):
                    slides.append(Slide(line, part, heading[1] or "", heading[2], int(heading[3])))
                else:
                    raise DeckError("a slide's heading ends with its time, as in '(3 min)'", line)
            elif slides:
                slides[-1].tokens.append(token)
            else:
                raise DeckError("text must stand under a slide's heading, '## …'", line)
        return slides


def read_deck(path: Path) -> Deck:
    # An editor does not show a space at the end of a line, or that a space is unbreakable.
    lines = path.read_text("utf-8-sig").replace("\xa0", " ").split("\n")
    text = "\n".join(line.rstrip() for line in lines)
    front = re.match(r"---\n(.*?)\n---\n", text, re.DOTALL)
    try:
        settings = yaml.safe_load(front[1]) if front else None
    except yaml.YAMLError as error:
        raise DeckError(f"the front matter is not YAML: {error}") from error
    match settings:
        case {"title": str(title), "question": str(question), "chapters": list(chapters)} if front:
            body = "\n" * front[0].count("\n") + text[front.end() :]  # lines keep their numbers
            return Deck(path.stem, body, title, question, [f"book/{name}" for name in chapters])
    raise DeckError("a deck opens with its title, question and list of chapters, between '---'")
