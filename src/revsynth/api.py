"""The functions behind the Python API."""

import os
from pathlib import Path

from revsynth.errors import RevsynthError
from revsynth.model import WEIGHTS, Issue, Review, Severity, nobody_ran
from revsynth.reports.view import View
from revsynth.reports.wording import trouble
from revsynth.service import render as formats
from revsynth.service.inputs import find_inputs
from revsynth.service.merge import merge as merge_inputs
from revsynth.service.project import Project, open_project
from revsynth.service.secrets import shown_tree_for

_PathLike = str | os.PathLike[str]


class CheckResult(Review, frozen=True):
    """A review, with what it means for a commit."""

    # These are the shown issues that reach `fail-on`.
    blocking: tuple[Issue, ...]
    # These tell of gaps in the review that are no reviewer's failure, such as a file that could not be read.
    warnings: tuple[str, ...]


def check(
    *files: _PathLike,
    staged: bool = False,
    diff: str | None = None,
    all: bool = False,  # noqa: A002
    ai: bool = True,
    root: _PathLike | None = None,
    config: _PathLike | None = None,
    min_severity: Severity | None = None,
    min_confidence: float | None = None,
) -> CheckResult:
    """Run the reviewers as `revsynth check` does, by default on the uncommitted changes.

    `files` start from `root` if that is given. Raises `RevsynthError` if an argument or the configuration is
    unusable, or if no reviewer could run. A reviewer that failed while others ran is in `CheckResult.runs`.
    """
    from revsynth.service.check import check as check_project
    from revsynth.service.check_state import Request
    from revsynth.service.selecting import selection_of

    selection = selection_of(
        [Path(root or "", file) for file in files], staged=staged, diff=diff, everything=all
    )
    project = _project(root, config, min_severity, min_confidence)
    outcome = check_project(project, selection, Request(ai=ai), lambda activity: None).outcome
    review = outcome.review
    if nobody_ran(review.runs) and not review.issues:
        raise RevsynthError(f"no reviewer ran: {'; '.join(map(trouble, review.runs))}")
    return CheckResult(
        review.runs, review.issues, review.hidden, tuple(outcome.blocking), tuple(outcome.warnings)
    )


def merge(
    *inputs: _PathLike,
    root: _PathLike | None = None,
    config: _PathLike | None = None,
    min_severity: Severity | None = None,
    min_confidence: float | None = None,
) -> Review:
    """Merge reviewers' output as `revsynth merge` does. A string may carry an `ENGINE=` label.

    Raises `RevsynthError` if an input or the configuration cannot be read, or if no reviewer ran.
    A reviewer that failed while others ran is in `Review.runs`.
    """
    if not inputs:
        raise RevsynthError("there is nothing to merge: give at least one input")
    project = _project(root, config, min_severity, min_confidence)
    outcome = merge_inputs(
        find_inputs([each if isinstance(each, str) else Path(each) for each in inputs]), project
    )
    if nobody_ran(outcome.runs) and not outcome.review.issues:
        reasons = "; ".join(f"{run.source}: {run.reason}" for run in outcome.runs)
        raise RevsynthError(f"no reviewer ran: {reasons}")
    return outcome.review


def render(
    review: Review,
    format: str = "text",  # noqa: A002
    *,
    root: _PathLike | None = None,
    config: _PathLike | None = None,
) -> str:
    """The review in one of the command line's formats, whole and without colour."""
    if format not in formats.FORMATS:
        raise RevsynthError(f"format must be one of {', '.join(formats.FORMATS)}, not {format!r}")
    project = open_project(_path(root), _path(config))
    report = formats.render(review, format, View(shown_tree_for(review, project), project.config))
    return report if isinstance(report, str) else report.decode()


def _project(
    root: _PathLike | None,
    config: _PathLike | None,
    min_severity: Severity | None,
    min_confidence: float | None,
) -> Project:
    if min_severity is not None and min_severity not in WEIGHTS:
        raise RevsynthError(f"min_severity must be one of {', '.join(WEIGHTS)}, not {min_severity!r}")
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise RevsynthError(f"min_confidence must be from 0 to 1, not {min_confidence!r}")
    return open_project(_path(root), _path(config), min_severity=min_severity, min_confidence=min_confidence)


def _path(path: _PathLike | None) -> Path | None:
    return None if path is None else Path(path)
