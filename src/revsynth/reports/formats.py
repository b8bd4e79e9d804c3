"""The table of output formats. A format is a module with `render`."""

from dataclasses import dataclass, field
from importlib import import_module

from revsynth.config import Config
from revsynth.diff import Change
from revsynth.model import DEFAULT_CATEGORY, Review
from revsynth.tree import SourceTree

# Name to module. Modules load on first use.
FORMATS = {
    "text": "text",
    "json": "json_report",
    "sarif": "sarif",
    "markdown": "markdown",
    "html": "html",
    "github": "github",
    "gitlab": "gitlab",
    "rdjson": "rdjson",
    "curated": "curated",
}


@dataclass(frozen=True)
class View:
    """What a report may need besides the review."""

    tree: SourceTree
    config: Config = field(default_factory=Config)
    # The change under review, if there is one.
    change: Change | None = None
    category: str = DEFAULT_CATEGORY
    colour: bool = False
    width: int = 100
    # The most issues that a report for the terminal lists; 0 lists all.
    limit: int = 0
    # The way from the current folder to the root, so that printed paths can be clicked.
    path_prefix: str = ""


def render(review: Review, format_name: str, view: View) -> str | bytes:
    """SARIF comes as UTF-8, since it can be too large to copy twice more."""
    report: str | bytes = import_module(f"revsynth.reports.{FORMATS[format_name]}").render(review, view)
    return report
