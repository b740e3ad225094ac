"""Add a site's new anchors to the published list, ``make anchors``. None is ever removed."""

import sys

from tests.citing.labels import PUBLISHED, addresses

published = set(PUBLISHED.read_text("utf-8").split()) | addresses(sys.argv[1])
PUBLISHED.write_text("\n".join(sorted(published)) + "\n", "utf-8")
