"""Merge what linters, scanners and AI reviewers say into one ranked list, with each problem once.

The names in `__all__` are the whole public API (docs/python-api.md). Every submodule is private.
"""

from revsynth.api import CheckResult, check, merge, render
from revsynth.errors import RevsynthError
from revsynth.model import Finding, Issue, Review, Run
from revsynth.system.version import __version__

__all__ = [
    "CheckResult",
    "Finding",
    "Issue",
    "Review",
    "RevsynthError",
    "Run",
    "__version__",
    "check",
    "merge",
    "render",
]
