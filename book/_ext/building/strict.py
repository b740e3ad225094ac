"""Make any warning fail the build, by whichever route it was started, and fail the rerun too."""

from pathlib import Path

from sphinx.application import ENV_PICKLE_FILENAME, Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError


class WarningsError(SphinxError):
    category = "The build has warnings"


def depend_on_extensions(app: Sphinx, docname: str, source: list[str]) -> None:
    """Read a page again when this extension or a pinned library has changed."""
    for path in [*Path(__file__).parents[1].rglob("*.py"), *app.srcdir.glob("requirements.txt")]:
        app.env.note_dependency(str(path))


def rewrite_every_page(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Resolve all references afresh: an edit to one page can break or renumber another's."""
    return sorted(env.found_docs)


def fail_on_warnings(app: Sphinx, error: Exception | None) -> None:
    warned = app.config.strict and app._warncount
    if error or warned:
        # Sphinx warns only while reading a page, so it must forget that it has read them.
        Path(app.doctreedir, ENV_PICKLE_FILENAME).unlink(missing_ok=True)
    if warned and not error:
        raise WarningsError(f"{app._warncount} in all, listed above with their pages")


def setup(app: Sphinx) -> None:
    app.add_config_value("strict", True, "")
    app.connect("source-read", depend_on_extensions)
    app.connect("env-updated", rewrite_every_page)
    app.connect("build-finished", fail_on_warnings, priority=1000)
