"""Run the reviewers on a target, and merge what they say."""

import dataclasses
from dataclasses import dataclass
from typing import TYPE_CHECKING

from revsynth.errors import RevsynthError
from revsynth.reviewers.linters import Linter, presets_lacking
from revsynth.reviewers.parallel import Progress, run_all
from revsynth.service import assignments
from revsynth.service.check_state import CheckState, Request, check_state
from revsynth.service.pipeline import Outcome
from revsynth.service.project import Project
from revsynth.service.storing import load_store, store_check
from revsynth.service.verdict import outcome_of
from revsynth.source.file_kinds import is_code
from revsynth.source.target import Selection, Target, select
from revsynth.tools.base.catalog import presets

if TYPE_CHECKING:
    from revsynth.ai.context import Context


@dataclass(frozen=True)
class Checked:
    outcome: Outcome
    target: Target
    # This is what AI reviewers were told, if there are any.
    context: "Context | None"
    # These presets are worth installing, for languages that no reviewer reads.
    lacking: list[str]


def check(project: Project, selection: Selection, request: Request, on_progress: Progress) -> Checked:
    target = select(project.tree, selection)
    on_progress(f"reading the {target.description}")
    return review_target(with_gate(project), target, request, on_progress)


def with_gate(project: Project) -> Project:
    """Unlike a merge, a check blocks on issues of high severity unless it is told otherwise."""
    config = dataclasses.replace(project.config, fail_on=project.config.fail_on or "high")
    return dataclasses.replace(project, config=config)


def review_target(project: Project, target: Target, request: Request, on_progress: Progress) -> Checked:
    with check_state(project, target, request) as state:
        work = assignments.for_linters(state)
        linters = assignments.linters_in_use(work, state)
        _require_reviewers(linters, state)
        context = assignments.context_for(state) if project.config.engines and request.ai else None
        if context:
            work += assignments.for_specialists(context, state)
        runs = run_all(
            [(each.name, each.work) for each in work], state.runner, on_progress, meanwhile=load_store
        )
        outcome = outcome_of(runs, linters, state, on_progress)
    if runs and not request.is_untrusted:
        warnings = store_check(list(outcome.runs), work, linters, state)
        outcome = dataclasses.replace(outcome, warnings=(*outcome.warnings, *warnings))
    state.cache.prune()
    is_configured = project.config.reviewers or project.config.engines
    lacking = [] if is_configured else presets_lacking([linter.name for linter in linters], state.files)
    return Checked(outcome, target, context, lacking)


def _require_reviewers(linters: list[Linter], state: CheckState) -> None:
    if state.project.config.engines:
        return
    if state.request.agents or state.request.all_agents:
        raise RevsynthError(
            "specialists need an AI engine: add one, such as [engines.claude], to revsynth.toml"
        )
    if not linters and any(map(is_code, state.files)):
        raise RevsynthError(
            f"no reviewer is installed or configured. Install one of {', '.join(presets())} "
            f"(for example: pip install {presets_lacking([], ['any.py'])[0]}), "
            "or name a command or an AI engine in revsynth.toml"
        )
