"""Keep a check's findings, for the editor and for `explain` and `dismiss`."""

from importlib import import_module

from revsynth.errors import RevsynthError
from revsynth.model import Run
from revsynth.reviewers.linters import Linter
from revsynth.service.assignments import Assignment
from revsynth.service.check_state import CheckState
from revsynth.service.pipeline import Outcome, triage
from revsynth.store.folder import COLLECTED, own_folder
from revsynth.system.files import write_atomically


def load_store() -> None:
    """The SARIF writer is slow to load, and the wait for the reviewers is free."""
    import_module("revsynth.store.findings")


def store_check(
    runs: list[Run], work: list[Assignment], linters: list[Linter], state: CheckState
) -> list[str]:
    """Returns the warnings for the user."""
    from revsynth.store.findings import update_findings

    config = state.project.config
    names, engines = {linter.name for linter in linters}, set(map(str.lower, config.engines))

    def is_current(run: Run) -> bool:
        """Only a check of everything forgets the reviewers that are gone."""
        return state.target.scope != "all" or run.reviewer in names or run.engine in engines

    reviewed = {(run.reviewer, run.engine): each.files for run, each in zip(runs, work, strict=True)}
    try:
        update_findings(state.project.tree, lambda runs: triage(runs, config), runs, reviewed, is_current)
    except RevsynthError as error:
        return [_not_stored(error)]
    return []


def store_collected(outcome: Outcome) -> list[str]:
    """Replace what was last collected from a pull request. Returns the warnings for the user."""
    from revsynth.sarif.merged import write_review

    project = outcome.project
    try:
        own_folder(project.root)
        review = triage(outcome.runs, project.config)
        write_atomically(project.root / COLLECTED, write_review(review, project.tree))
    except RevsynthError as error:
        return [_not_stored(error)]
    return []


def _not_stored(error: RevsynthError) -> str:
    return f"the findings were not stored, so the editor, explain and dismiss will not see them: {error}"
