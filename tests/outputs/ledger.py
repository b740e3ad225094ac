"""The lessons' values, and the ``{{case.name}}`` references to them in expectations."""

import re
import tomllib
from pathlib import Path

CASES = tomllib.loads((Path(__file__).parents[1] / "stated-values.toml").read_text("utf-8"))["case"]
VALUES = {f"{case['id']}.{value['name']}": value for case in CASES for value in case["values"]}
REFERENCE = re.compile(r"\{\{([\w-]+\.\w+)(?:\[(\d+)\])?\}\}")


def entries(name):
    """Return what the book must show for each entry of a value."""
    value = VALUES[name]
    if value["kind"] == "noise":
        return ["below " + re.search(r"1e-\d+", value["bound"])[0]]
    return value.get("right", value["text"]).split()


def chosen(name, index):
    return [int(index)] if index else range(len(entries(name)))


def expand(template):
    """Replace each reference by the entry, or all the entries, that it names."""
    return REFERENCE.sub(
        lambda m: " " + " ".join(entries(m[1])[i] for i in chosen(m[1], m[2])) + " ", template
    )


def referenced(template):
    return {(name, i) for name, index in REFERENCE.findall(template) for i in chosen(name, index)}


def unchecked(checked):
    """Return the values that have an entry outside ``checked``."""
    return [name for name in VALUES if not {(name, i) for i in chosen(name, None)} <= checked]
