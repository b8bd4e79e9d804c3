"""What a report may need besides the review."""

from dataclasses import dataclass, field

from revsynth.config import Config
from revsynth.model import DEFAULT_CATEGORY
from revsynth.source.diff import Change
from revsynth.source.tree import SourceTree


@dataclass(frozen=True)
class View:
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
