"""The one list of steps behind `merge`, `check`, `cross review`, `pr` and the editor.

Reading comes first and differs by command: `inputs.py` reads saved output, and `check.py` runs the reviewers.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from msgspec import Struct

from revsynth.config import Config
from revsynth.matching.match import match
from revsynth.model import Issue, Review, Run
from revsynth.service.project import Project
from revsynth.service.secrets import mask_secrets
from revsynth.source.diff import Change
from revsynth.source.secrets import NO_SECRETS, Secrets
from revsynth.source.tree import SourceTree
from revsynth.tools.rules.book import RuleBook
from revsynth.triage import filters, gate
from revsynth.triage.rank import ranked


class Focus(Struct, frozen=True):
    """The part of the project that a review is about. By default that is all of it."""

    change: Change | None = None
    # This gives None for an issue that is inside, and else what there is to say, which may be nothing.
    why_outside: Callable[[Issue], str | None] | None = None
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
    secrets: Secrets = NO_SECRETS

    @property
    def shown_tree(self) -> SourceTree:
        """This is the only tree that a report or a comment may quote."""
        return self.secrets.masked_tree(self.project.tree)


def run_pipeline(runs: Sequence[Run], project: Project, focus: Focus | None = None) -> Outcome:
    config, focus = project.config, focus or Focus()
    runs, secrets = mask_secrets(runs, project.tree, config)
    review = triage(runs, config)

    # Identify. This comes before the change is looked at, or the entry of an old line would be spent on a new one.
    review = filters.hide_ignored(review, cache(partial(_commented_lines, project.tree, focus)))
    review = _hide_remembered(review, project)

    # Filter.
    if focus.why_outside:
        review = filters.hide_explained(review, "out_of_scope", focus.why_outside)
    review = filters.hide_below_thresholds(review, config)

    # Gate.
    blocking, exit_code = gate.blocking(review, config), gate.exit_code(review, config)
    return Outcome(project, runs, review, focus.change, blocking, exit_code, secrets=secrets)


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


def _hide_remembered(review: Review, project: Project) -> Review:
    """Hide the dismissed issues, and then the accepted ones."""
    baseline = project.baseline
    if not baseline.dismissed and not baseline.accepted:
        return review
    from revsynth.identity.recognition import recognise
    from revsynth.identity.sources import Sources

    sources = Sources(project.tree.lines)
    found = recognise(review.issues, baseline.dismissed, sources, project.past_of_baseline(is_complete=False))
    why = {review.issues[n].fingerprint: baseline.dismissed[each.old].reason for n, each in found.items()}
    review = filters.hide_explained(review, "dismissed", lambda issue: why.get(issue.fingerprint))
    found = recognise(review.issues, baseline.accepted, sources, project.past_of_baseline(is_complete=True))
    why = {review.issues[n].fingerprint: each.reason for n, each in found.items()}
    return filters.hide_explained(review, "baseline", lambda issue: why.get(issue.fingerprint))
