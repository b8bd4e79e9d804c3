"""Keep issues quiet: dismiss one, or accept all that there are today."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec.structs import asdict, replace

from revsynth.errors import PASSED, RevsynthError
from revsynth.identity.memory import Memory
from revsynth.model import Issue, Run
from revsynth.service.check import review_target
from revsynth.service.check_state import Request
from revsynth.service.explain import earlier_outcome, issue_with
from revsynth.service.inputs import Input
from revsynth.service.project import Project
from revsynth.source.target import everything
from revsynth.store.baseline import Dismissal, load_baseline, save_baseline
from revsynth.store.folder import locked
from revsynth.triage.gate import runs_code

# Thresholds may be lowered later, and what they hide today is no less old.
_STANDING = (None, "baseline", "below_severity", "below_confidence", "below_agreement")


@dataclass(frozen=True)
class Acceptance:
    # These are the runs that were made or read for it.
    runs: Sequence[Run]
    # None means that a reviewer failed, and the baseline was left as it is.
    accepted: int | None = None
    dropped: int = 0


def accept_all(project: Project, inputs: Sequence[Input], on_progress: Callable[[str], None]) -> Acceptance:
    """Replace the accepted issues with those of the inputs, else of the whole project. Dismissals stay."""
    if inputs:
        outcome = latest = earlier_outcome(project, inputs)
    else:
        outcome = latest = review_target(
            project, everything(project.tree), Request(ai=False), on_progress
        ).outcome
        if latest.runs or project.config.engines:
            outcome = earlier_outcome(project, ())
    if runs_code(latest.runs, project.config) != PASSED:
        return Acceptance(latest.runs)
    issues = [
        issue for issue in (*outcome.review.issues, *outcome.review.hidden) if issue.hidden in _STANDING
    ]
    memory = Memory(project.tree.lines)
    with locked(project.root):
        baseline = load_baseline(project.baseline_path)
        save_baseline(project.baseline_path, replace(baseline, accepted=tuple(map(memory.memo, issues))))
    dropped = len(project.baseline.accepted) - sum(issue.hidden == "baseline" for issue in issues)
    return Acceptance(latest.runs, len(issues), dropped)


def dismiss_by_id(project: Project, prefix: str, reason: str, inputs: Sequence[Input] = ()) -> Issue:
    issue = issue_with(prefix, earlier_outcome(project, inputs).review)
    dismiss(project, issue, reason)
    return issue


def undo_dismissal(project: Project, prefix: str, inputs: Sequence[Input] = ()) -> str:
    """Returns the description of the issue that will show again."""
    dismissed = project.baseline.dismissed
    found = [dismissal for dismissal in dismissed if dismissal.fingerprint.startswith(prefix.lower())]
    if len(found) != 1:  # Its fingerprint may have changed since.
        issue = issue_with(prefix, earlier_outcome(project, inputs).review)
        found = [dismissed[n] for n in Memory(project.tree.lines).recognise([issue], dismissed).values()]
    if not found:
        raise RevsynthError(f"{prefix} is not dismissed in {os.path.relpath(project.baseline_path)}")
    with locked(project.root):
        baseline = load_baseline(project.baseline_path)
        others = tuple(each for each in baseline.dismissed if each != found[0])
        save_baseline(project.baseline_path, replace(baseline, dismissed=others))
    return found[0].description


def dismiss(project: Project, issue: Issue, reason: str) -> None:
    """Dismissing it again replaces the reason."""
    memory = Memory(project.tree.lines)
    dismissal = Dismissal(**asdict(memory.memo(issue)), reason=reason)
    with locked(project.root):
        baseline = load_baseline(project.baseline_path)
        # A twin's dismissal has the same code but other surroundings, and stays.
        others = (each for each in baseline.dismissed if replace(each, reason=reason) != dismissal)
        save_baseline(project.baseline_path, replace(baseline, dismissed=(*others, dismissal)))
