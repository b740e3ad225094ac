"""Interactive figures whose every state is drawn in advance."""

import io
import itertools
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.text import Annotation, Text

from kktbook.plots.markup import lab_html
from kktbook.plots.notebook import player
from kktbook.plots.style import for_the_book

MOST_STATES = 400


def with_minus_signs(text: str) -> str:
    """Set the hyphen that Python puts before a negative number as a minus sign."""
    return re.sub(r"(?<!\w)-(?=\d)", "−", text)


def statement(name: str, value: str) -> str:
    """Join a name to its value: by "=" if that makes an equation, or else by a colon."""
    is_equation = re.fullmatch(r"[−+\d.e-]+", value) and not re.search("[=<>≤≥]", name)
    return f"{name} = {value}" if is_equation else f"{name}: {value}"


class Slider:
    """A control that steps through ``values``, beginning at ``start``.

    Numbers are shown in the format ``spec``; words are shown as they are.
    """

    def __init__(self, symbol: str, values: Iterable[Any], start: Any, spec: str = "z.3g"):
        self.symbol = symbol
        self.values = np.asarray(list(values)).tolist()
        self.labels = [
            value if isinstance(value, str) else with_minus_signs(format(float(value), spec))
            for value in self.values
        ]
        self.start = self.position(start)

    def position(self, wanted: Any) -> int:
        """Return where ``wanted`` stands among the values, allowing for rounding."""
        for i, value in enumerate(self.values):
            if (
                value == wanted
                if isinstance(value, str)
                else np.isclose(value, wanted, 1e-9, 1e-12)
            ):
                return i
        raise ValueError(f"{wanted!r} is not one of the values of the slider {self.symbol}")


class Lab:
    """A figure with one layer for each setting of its sliders.

    Draw the fixed parts on ``fig``, then loop over the lab: whatever one pass of the loop draws
    belongs to that state. On paper the figure shows the starting state, with the states at which
    the first slider takes the values ``ghosts`` faintly behind it, and named under it.
    """

    def __init__(
        self, fig: Figure, *sliders: Slider, alt: str, hint: str, ghosts: Sequence[Any] = ()
    ):
        self.fig, self.sliders, self.alt, self.hint = fig, sliders, alt, hint
        shape = [len(slider.values) for slider in sliders]
        if np.prod(shape) > MOST_STATES:
            raise ValueError(f"a lab holds at most {MOST_STATES} states, not {np.prod(shape)}")
        states = np.arange(np.prod(shape)).reshape(shape)
        first, *others = (slider.start for slider in sliders)
        self.start = int(states[first, *others])
        self.ghosts = [int(states[sliders[0].position(value), *others]) for value in ghosts]
        named = ", ".join(sliders[0].labels[sliders[0].position(value)] for value in ghosts)
        self.faint = f"\nfaint: {sliders[0].symbol} = {named}" if named else ""
        self.layers: list[list[Artist]] = []
        self.readouts: list[dict[str, str]] = []

    def __iter__(self) -> Iterator[Any]:
        seen = set(self._artists())
        for values in itertools.product(*(slider.values for slider in self.sliders)):
            self.readouts.append({})
            yield values if len(values) > 1 else values[0]
            self.layers.append([artist for artist in self._artists() if artist not in seen])
            seen.update(self.layers[-1])
        plt.close(self.fig)

    def readout(self, numbers: dict[str, Any]) -> None:
        """Give the current state's numbers, already formatted, under their symbols."""
        self.readouts[-1] |= {name: with_minus_signs(str(value)) for name, value in numbers.items()}

    def _artists(self) -> list[Artist]:
        return [*self.fig.texts, *(child for ax in self.fig.axes for child in ax.get_children())]

    def _parts(self, state: int) -> list[Artist]:
        """Return a state's artists, and the arrows that annotations draw outside themselves."""
        layer = self.layers[state]
        return layer + [a.arrow_patch for a in layer if isinstance(a, Annotation) and a.arrow_patch]

    def _save(self, kind: str, **options: Any) -> bytes:
        file = io.BytesIO()
        undated = {"Date" if kind == "svg" else "CreationDate": None}
        self.fig.savefig(file, format=kind, metadata=undated, **options)
        return file.getvalue()

    def _stills(self) -> dict[str, Any]:
        """Draw the starting state, its ghosts and its readout, then put the figure back."""
        for state, layer in enumerate(self.layers):
            for artist in layer:
                ghostly = state in self.ghosts and not (
                    isinstance(artist, Text) and artist.get_text()
                )
                artist.set_visible(state == self.start or ghostly)
        self.fig.draw_without_rendering()
        self.fig.set_layout_engine("none")
        faded = {a: a.get_alpha() for state in self.ghosts for a in self._parts(state)}
        for artist, alpha in faded.items():
            artist.set_alpha(0.3 * (1 if alpha is None else alpha))
        shown = {s.symbol: s.labels[s.start] for s in self.sliders} | self.readouts[self.start]
        pairs = (statement(*pair).replace(" ", "\xa0") for pair in shown.items())
        line = textwrap.fill(",   ".join(pairs), int(14 * self.fig.get_figwidth())) + self.faint
        note = self.fig.text(0.5, 0, line, ha="center", va="top", size=10.5, parse_math=False)
        box = self.fig.get_tightbbox().padded(0.05)
        stills = {
            "application/pdf": self._save("pdf", bbox_inches=box),
            "image/svg+xml": self._save("svg", bbox_inches=box).decode(),
        }
        note.remove()
        for artist, alpha in faded.items():
            artist.set_alpha(alpha)
        return stills

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        stills = self._stills()
        for state in range(len(self.layers)):
            for i, artist in enumerate(self._parts(state)):
                artist.set(visible=True, gid=f"state-{state}-{i}")
        html = lab_html(self, self._save("svg").decode())
        if for_the_book():
            return {**stills, "text/html": html}
        return {"text/html": player(html, stills["image/svg+xml"], self.alt)}

    def __repr__(self) -> str:
        return self.alt
