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


def lab_html(lab: Any, svg: str) -> str:
    """Return the markup that the site's player drives. Its controls stay hidden until then."""
    data = {
        "sliders": [{"values": s.values, "labels": s.labels} for s in lab.sliders],
        "readouts": lab.readouts,
    }
    controls = "".join(
        f'<label><span class="lab-symbol">{escape(s.symbol)}</span> '
        f'<input type="range" min="0" max="{len(s.values) - 1}" value="{s.start}" '
        f'aria-label="{escape(s.symbol)}" autocomplete="off" hidden> '
        f'<span class="lab-value">{escape(s.labels[s.start])}</span></label> '
        for s in lab.sliders
    )
    readout = "".join(
        f"<div><dt>{escape(name)}</dt><dd>{escape(value)}</dd></div>"
        for name, value in lab.readouts[lab.start].items()
    )
    return (
        f'<div class="lab" data-lab="{escape(json.dumps(data, ensure_ascii=False))}">'
        f"{inline_svg(svg, lab.start, lab.alt)}"
        f'<div class="lab-controls">{controls}</div>'
        f'<dl class="lab-readout" aria-live="polite">{readout}</dl>'
        f'<p class="lab-hint" hidden>{escape(lab.hint)}</p></div>'
    )
