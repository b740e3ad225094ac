"""Check some pages of a built site: ``python -m tests.outputs SITE PAGE...``."""

import sys

from tests.outputs import ledger
from tests.outputs.checker import page_faults, templates

site, *names = sys.argv[1:]
found = [fault for name in names for fault in page_faults(site, name)]
print(*found, f"{len(found)} faults", sep="\n\n")

checked = {entry for name in names for text in templates(name) for entry in ledger.referenced(text)}
cases = {value.split(".")[0] for value, _ in checked}
unchecked = [value for value in ledger.unchecked(checked) if value.split(".")[0] in cases]
if unchecked:
    print("Values of these pages' cases that they do not check:", *unchecked)
sys.exit(bool(found))
