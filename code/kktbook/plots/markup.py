"""The HTML of a lab: one inline SVG with a layer for each state, its controls and its readout."""

import hashlib
import json
import re
from html import escape
from typing import Any


def inline_svg(svg: str, start: int, alt: str) -> str:
    """Make matplotlib's SVG small and safe to inline, with only the state ``start`` showing."""
    width, height = re.findall(r'viewBox="0 0 ([\d.]+) ([\d.]+)"', svg)[0]
    body = svg.split("</defs>", 1)[1]  # what precedes it is metadata and a page-wide style rule
    body = re.sub(r"<!--.*?-->", "", body, flags=re.DOTALL)
    body = re.sub(
        r'id="state-(\d+)-\d+"',
        lambda m: f'data-state="{m[1]}"' + ("" if int(m[1]) == start else ' display="none"'),
        body,
    )
    body = re.sub(r'id="(stack|stacked)_', r'data-\1="', body)  # see stacking.py
    used = dict.fromkeys(re.findall(r'(?:href="#|url\(#)([^")]+)', body))
    prefix = "s" + hashlib.sha256(alt.encode()).hexdigest()[:4]
    short = {name: f"{prefix}-{i}" for i, name in enumerate(used)}
    body = re.sub(r' id="([^"]+)"', lambda m: f' id="{short[m[1]]}"' if m[1] in short else "", body)
    body = re.sub(r'(href="#|url\(#)([^")]+)', lambda m: m[1] + short[m[2]], body)
    body = re.sub(
        r' (?:d|x|y)="[^"]*"|translate\([^)]*\)',
        lambda m: re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.1f}", m[0]),
        body,
    )
    body = re.sub(r">\s+<", "><", re.sub(r"\s+", " ", body))
    return (
        f'<svg role="img" aria-label="{escape(alt)}" viewBox="0 0 {width} {height}" '
        f'width="{width}pt" stroke-linejoin="round">{body}'
    )


def symbols(text: str) -> str:
    """Escape a label, and set each lone letter in italics as the equations do."""
    parts = re.split(r"(?<![A-Za-z'’])(?![aA] )([A-Za-z](?![A-Za-z])|[α-ω])", text)
    return "".join(f"<var>{part}</var>" if i % 2 else escape(part) for i, part in enumerate(parts))


def control(slider: Any) -> str:
    """Return a slider under its symbol and value. Words take a line of their own."""
    kind, sign = ("words", ":") if isinstance(slider.values[0], str) else ("number", " =")
    return (
        f'<label class="lab-{kind}"><span class="lab-setting">'
        f'<span class="lab-symbol">{symbols(slider.symbol)}{sign}</span> '
        f'<span class="lab-value"><span>{escape(slider.labels[slider.start])}</span></span></span>'
        f'<input type="range" min="0" max="{len(slider.values) - 1}" value="{slider.start}" '
        f'aria-label="{escape(slider.symbol)}" autocomplete="off" hidden></label>'
    )


def lab_html(lab: Any, svg: str) -> str:
    """Return the markup that the site's player drives. Its controls stay hidden until then."""
    data = {
        "sliders": [{"values": s.values, "labels": s.labels} for s in lab.sliders],
        "readouts": lab.readouts,
    }
    shown = {name: "" for readout in lab.readouts for name in readout} | lab.readouts[lab.start]
    readout = "".join(
        f"<div><dt>{symbols(name)}</dt><dd><span>{escape(value)}</span></dd></div>"
        for name, value in shown.items()
    )
    controls = "".join(map(control, lab.sliders))
    return (
        f'<div class="lab" data-lab="{escape(json.dumps(data, ensure_ascii=False))}">'
        f"{inline_svg(svg, lab.start, lab.alt)}"
        f'<div class="lab-panel"><div class="lab-controls">{controls}</div>'
        f'<dl class="lab-readout" aria-live="polite">{readout}</dl>'
        f'<p class="lab-hint" hidden>{symbols(lab.hint)}</p></div></div>'
    )
