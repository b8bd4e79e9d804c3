"""From runs to the review that a person sees."""

from collections.abc import Callable, Sequence
from functools import cache

from revsynth.diff import Change
from revsynth.model import HiddenReason, Issue, Review, Run
from revsynth.triage.filters import hide, hide_below_thresholds, is_ignored
from revsynth.triage.memory import Memo, Memory
from revsynth.triage.rank import triage
from revsynth.triage.scope import in_scope
from revsynth.workflows.project import Project


def merge_runs(runs: Sequence[Run], project: Project, change: Change | None = None) -> Review:
    review, mode = triage(runs, project.config), project.config.filter_mode or "added"
    return sifted(
        review, project, None if change is None else lambda issue: not in_scope(issue, change, mode)
    )


def sifted(
    review: Review,
    project: Project,
    is_outside: Callable[[Issue], bool] | None,
    untrusted: Change | None = None,
) -> Review:
    """Hide what the project has chosen not to see, then what is outside the change or below a threshold.

    In that order, or a baseline entry for an old line would be spent on a new one that reads the same.
    Ignore comments that the `untrusted` change adds do not count.
    """

    @cache
    def commented(file: str | None) -> Sequence[str]:
        if file is None or b"revsynth:" not in (project.tree.data(file) or b""):
            return ()
        added = set(untrusted[file].added if untrusted and file in untrusted else ())
        return ["" if number in added else line for number, line in enumerate(project.tree.lines(file), 1)]

    review = hide(review, "ignored", lambda i: bool(lines := commented(i.file)) and is_ignored(i, lines))
    review = _hide_remembered(review, "dismissed", project.baseline.dismissed, project)
    review = _hide_remembered(review, "baseline", project.baseline.accepted, project)
    if is_outside:
        review = hide(review, "out_of_scope", is_outside)
    return hide_below_thresholds(review, project.config)


def _hide_remembered(review: Review, reason: HiddenReason, memos: Sequence[Memo], project: Project) -> Review:
    if not memos:
        return review
    known = Memory(project.tree.lines).recognise(review.issues, memos)
    return hide(review, reason, lambda issue: issue.fingerprint in known)
