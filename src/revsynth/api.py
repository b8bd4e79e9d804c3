"""The functions behind the Python API."""

import os
from pathlib import Path

from revsynth.errors import RevsynthError
from revsynth.model import WEIGHTS, Review, Severity
from revsynth.reports import formats
from revsynth.triage.gate import nobody_ran
from revsynth.workflows.inputs import find_inputs, read_runs
from revsynth.workflows.merge import merge_runs
from revsynth.workflows.project import open_project

_PathLike = str | os.PathLike[str]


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
    if min_severity is not None and min_severity not in WEIGHTS:
        raise RevsynthError(f"min_severity must be one of {', '.join(WEIGHTS)}, not {min_severity!r}")
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise RevsynthError(f"min_confidence must be from 0 to 1, not {min_confidence!r}")
    project = open_project(
        _path(root), _path(config), min_severity=min_severity, min_confidence=min_confidence
    )
    runs = read_runs(
        find_inputs([each if isinstance(each, str) else Path(each) for each in inputs]), project.tree
    )
    review = merge_runs(runs, project)
    if nobody_ran(review.runs) and not review.issues:
        raise RevsynthError("no reviewer ran: " + "; ".join(f"{run.source}: {run.reason}" for run in runs))
    return review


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
    report = formats.render(review, format, formats.View(project.tree, project.config))
    return report if isinstance(report, str) else report.decode()


def _path(path: _PathLike | None) -> Path | None:
    return None if path is None else Path(path)
