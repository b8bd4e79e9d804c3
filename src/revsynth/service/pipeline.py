"""The one list of steps behind `merge`, `check`, `cross review`, `pr` and the editor.

Reading comes first and differs by command: `inputs.py` reads saved output, and `check.py` runs the reviewers.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from revsynth.config import Config
from revsynth.identity.memory import Memo, Memory
from revsynth.matching.match import match
from revsynth.model import HiddenReason, Issue, Review, Run
from revsynth.service.project import Project
from revsynth.source.diff import Change
from revsynth.source.tree import SourceTree
from revsynth.tools.rules.book import RuleBook
from revsynth.triage import filters, gate
from revsynth.triage.rank import ranked


@dataclass(frozen=True)
class Focus:
    """The part of the project that a review is about. By default that is all of it."""

    change: Change | None = None
    is_outside: Callable[[Issue], bool] | None = None
    # Ignore comments that somebody else's change adds do not count.
    is_untrusted: bool = False


@dataclass(frozen=True)
class Outcome:
    project: Project
    # Unlike the review's, these hold their findings.
    runs: Sequence[Run]
    review: Review
    change: Change | None
    blocking: Sequence[Issue]
    exit_code: int
    # The user must see these whatever the exit code is, such as the files that nobody could review.
    warnings: Sequence[str] = ()


def run_pipeline(runs: Sequence[Run], project: Project, focus: Focus | None = None) -> Outcome:
    config, focus = project.config, focus or Focus()
    review = triage(runs, config)

    # Identify. This comes before the change is looked at, or the entry of an old line would be spent on a new one.
    review = filters.hide_ignored(review, cache(partial(_commented_lines, project.tree, focus)))
    review = _hide_remembered(review, "dismissed", project.baseline.dismissed, project)
    review = _hide_remembered(review, "baseline", project.baseline.accepted, project)

    # Filter.
    if focus.is_outside:
        review = filters.hide(review, "out_of_scope", focus.is_outside)
    review = filters.hide_below_thresholds(review, config)

    # Gate.
    return Outcome(
        project, runs, review, focus.change, gate.blocking(review, config), gate.exit_code(review, config)
    )


def triage(runs: Sequence[Run], config: Config) -> Review:
    """Match and rank. This much depends on nothing but the findings, and is what gets stored."""
    book = RuleBook(config.rules)
    return ranked(match(runs, book, config.line_window), runs, book, config)


def _commented_lines(tree: SourceTree, focus: Focus, file: str) -> Sequence[str]:
    if b"revsynth:" not in (tree.data(file) or b""):
        return ()
    changed = focus.change.get(file) if focus.change and focus.is_untrusted else None
    added = set(changed.added if changed else ())
    return ["" if number in added else line for number, line in enumerate(tree.lines(file), 1)]


def _hide_remembered(review: Review, reason: HiddenReason, memos: Sequence[Memo], project: Project) -> Review:
    if not memos:
        return review
    known = Memory(project.tree.lines).recognise(review.issues, memos)
    return filters.hide(review, reason, lambda issue: issue.fingerprint in known)
