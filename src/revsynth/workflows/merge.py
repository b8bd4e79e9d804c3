"""From runs to the review that a person sees."""

from collections.abc import Sequence
from functools import cache

from revsynth.diff import Change
from revsynth.model import HiddenReason, Review, Run
from revsynth.triage.filters import hide, hide_below_thresholds, is_ignored
from revsynth.triage.memory import Memo, Memory
from revsynth.triage.rank import triage
from revsynth.triage.scope import in_scope
from revsynth.workflows.project import Project


def merge_runs(runs: Sequence[Run], project: Project, change: Change | None = None) -> Review:
    review = quieted(triage(runs, project.config), project)
    if change is None:
        return review
    mode = project.config.filter_mode or "added"
    return hide(review, "out_of_scope", lambda issue: not in_scope(issue, change, mode))


def quieted(review: Review, project: Project) -> Review:
    """Hide what the project has chosen not to see."""
    tree = project.tree
    has_comment = cache(lambda file: file is not None and b"revsynth:" in (tree.data(file) or b""))
    review = hide(
        review, "ignored", lambda i: has_comment(i.file) and is_ignored(i, tree.lines(i.file or ""))
    )
    review = _hide_remembered(review, "dismissed", project.baseline.dismissed, project)
    review = _hide_remembered(review, "baseline", project.baseline.accepted, project)
    return hide_below_thresholds(review, project.config)


def _hide_remembered(review: Review, reason: HiddenReason, memos: Sequence[Memo], project: Project) -> Review:
    if not memos:
        return review
    known = Memory(project.tree.lines).recognise(review.issues, memos)
    return hide(review, reason, lambda issue: issue.fingerprint in known)
