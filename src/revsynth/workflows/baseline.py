"""Keep issues quiet: dismiss one, or accept all that there are today."""

from collections.abc import Sequence

from msgspec.structs import asdict, replace

from revsynth.model import Issue
from revsynth.store.baseline import Dismissal, load_baseline, save_baseline
from revsynth.store.folder import locked
from revsynth.triage.memory import Memory
from revsynth.workflows.project import Project


def dismiss(project: Project, issue: Issue, reason: str) -> None:
    """Dismissing it again replaces the reason."""
    memory = Memory(project.tree.lines)
    dismissal = Dismissal(**asdict(memory.memo(issue)), reason=reason)
    with locked(project.root):
        baseline = load_baseline(project.baseline_path)
        # A twin's dismissal has the same code but other surroundings, and stays.
        others = (each for each in baseline.dismissed if replace(each, reason=reason) != dismissal)
        save_baseline(project.baseline_path, replace(baseline, dismissed=(*others, dismissal)))


def restore(project: Project, dismissal: Dismissal) -> None:
    with locked(project.root):
        baseline = load_baseline(project.baseline_path)
        others = tuple(each for each in baseline.dismissed if each != dismissal)
        save_baseline(project.baseline_path, replace(baseline, dismissed=others))


def accept(project: Project, issues: Sequence[Issue]) -> None:
    """Replace the accepted issues. Dismissals stay."""
    memory = Memory(project.tree.lines)
    with locked(project.root):
        baseline = load_baseline(project.baseline_path)
        save_baseline(project.baseline_path, replace(baseline, accepted=tuple(map(memory.memo, issues))))
