"""Keep a check's findings, for the editor and for `explain` and `dismiss`."""

from importlib import import_module

from revsynth.model import Run
from revsynth.reviewers.linters import Linter
from revsynth.service.assignments import Assignment
from revsynth.service.check_state import CheckState
from revsynth.service.pipeline import triage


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
    update_findings(state.project.tree, lambda runs: triage(runs, config), runs, reviewed, is_current)
    return []
