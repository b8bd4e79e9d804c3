"""Find again the issue that a report printed."""

from collections.abc import Sequence

from revsynth.errors import RevsynthError
from revsynth.model import Issue, Review, Run
from revsynth.store.folder import FINDINGS
from revsynth.workflows.inputs import Input, read_runs
from revsynth.workflows.project import Project

_SHORTEST_ID = 4


def earlier_runs(project: Project, inputs: Sequence[Input]) -> list[Run]:
    """From the inputs given, else from the latest `check`."""
    stored = project.root / FINDINGS
    if not inputs and not stored.exists():
        raise RevsynthError(
            "there are no stored findings: run revsynth check first, or name the inputs that you merged"
        )
    return read_runs(inputs or [Input(stored)], project.tree)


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
