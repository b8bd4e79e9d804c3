"""Find again the issue that a report printed, and say why it merged, ranked or was hidden."""

from collections.abc import Sequence

from revsynth.errors import RevsynthError
from revsynth.identity.memory import Memory
from revsynth.model import Issue, Review
from revsynth.reports.explain import explanation
from revsynth.reports.view import View
from revsynth.service.inputs import Input
from revsynth.service.merge import merge
from revsynth.service.pipeline import Outcome
from revsynth.service.project import Project
from revsynth.source.diff import Change
from revsynth.store.folder import FINDINGS

_SHORTEST_ID = 4


def earlier_outcome(project: Project, inputs: Sequence[Input], change: Change | None = None) -> Outcome:
    """From the inputs given, else from the latest `check`."""
    stored = project.root / FINDINGS
    if not inputs and not stored.exists():
        raise RevsynthError(
            "there are no stored findings: run revsynth check first, or name the inputs that you merged"
        )
    return merge(inputs or [Input(stored)], project, change)


def explain(prefix: str, review: Review, project: Project, view: View) -> str:
    issue = issue_with(prefix, review)
    dismissals = project.baseline.dismissed if issue.hidden == "dismissed" else ()
    known = Memory(project.tree.lines).recognise([issue], dismissals)
    return explanation(issue, review, view, *(dismissals[number].reason for number in known.values()))


def issue_with(prefix: str, review: Review) -> Issue:
    if len(prefix) < _SHORTEST_ID:
        raise RevsynthError(f"the id {prefix!r} is too short: give at least {_SHORTEST_ID} characters")
    found = [
        issue for issue in (*review.issues, *review.hidden) if issue.fingerprint.startswith(prefix.lower())
    ]
    if not found:
        raise RevsynthError(
            f"no issue has the id {prefix}. If revsynth merge printed it, name the same inputs here"
        )
    if len(found) > 1:
        raise RevsynthError(
            f"the id {prefix} is ambiguous: {', '.join(issue.fingerprint for issue in found[:5])}"
        )
    return found[0]
