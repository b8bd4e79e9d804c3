"""Run the reviewers on a target, and merge what they say."""

import dataclasses
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from revsynth.errors import RevsynthError
from revsynth.model import Run
from revsynth.reviewers.linters import Linter, presets_lacking
from revsynth.reviewers.parallel import Progress, run_all
from revsynth.service import assignments, builds
from revsynth.service.assignments import Assignment
from revsynth.service.check_state import CheckState, Request, check_state
from revsynth.service.coverage import halt_warnings, untaken, untaken_warning
from revsynth.service.pipeline import Outcome
from revsynth.service.project import Project
from revsynth.service.storing import load_store, store_check
from revsynth.service.verdict import outcome_of
from revsynth.source.file_kinds import is_code
from revsynth.source.target import Selection, Target, select
from revsynth.tools.base.catalog import tool_named

if TYPE_CHECKING:
    from revsynth.ai.context import Context


class Checked(Struct, frozen=True):
    outcome: Outcome
    target: Target
    # This is what AI reviewers were told, if there are any.
    context: "Context | None"
    # For each compiler, these are the files under review that its build leaves out.
    left_out: Mapping[str, Collection[str]]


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
        gaps = [*state.warnings, *_untaken_warnings(work, state)]
        work, runs, context = _run_reviewers(work, state, on_progress)
        left_out, unknown = builds.left_out(work, runs, state)
        gaps += [*unknown, *builds.unread_warnings(work, left_out)]
        outcome = outcome_of([*runs, *request.earlier_runs], linters, state, on_progress)
        gaps += halt_warnings(outcome.review.hidden, linters)
        is_stored = runs and not request.is_untrusted and not request.earlier_runs
        troubles = store_check(list(outcome.runs), work, linters, state) if is_stored else []
    return Checked(
        dataclasses.replace(outcome, warnings=(*outcome.warnings, *gaps, *troubles)),
        target,
        context,
        left_out,
    )


def _run_reviewers(
    linting: list[Assignment], state: CheckState, on_progress: Progress
) -> "tuple[list[Assignment], list[Run], Context | None]":
    """All the work, its runs in the same order, and what AI reviewers were told."""

    def run(work: list[Assignment]) -> list[Run]:
        jobs = [(each.name, each.work) for each in work]
        return run_all(jobs, state.runner, on_progress, meanwhile=load_store)

    if not (state.project.config.engines and state.request.ai):
        return linting, run(linting), None
    # No prompt is written until the linters that may find a secret are done. Compilers find none.
    late = [each for each in linting if each.linter and _finds_no_secrets(each.linter)]
    early = [each for each in linting if each not in late]
    early_runs = run(early)
    context = assignments.context_for(state, early_runs)
    late += assignments.for_specialists(context, state)
    return early + late, early_runs + run(late), context


def _finds_no_secrets(linter: Linter) -> bool:
    return linter.tool.is_whole_project and not linter.tool.finds_secrets and not linter.settings.command


def _untaken_warnings(work: list[Assignment], state: CheckState) -> list[str]:
    if state.project.config.engines or not state.request.linters:
        return []
    taken = {
        file for each in work if each.linter and not each.linter.tool.finds_secrets for file in each.files
    }
    files = untaken(
        filter(state.request.has_share_of, state.files), taken, state.linters, state.tree, state.runner
    )
    return [untaken_warning(files)] if files else []


def _require_reviewers(linters: list[Linter], state: CheckState) -> None:
    if state.project.config.engines:
        return
    if state.request.agents or state.request.all_agents:
        raise RevsynthError(
            "specialists need an AI engine: add one, such as [engines.claude], to revsynth.toml"
        )
    if not linters and any(map(is_code, state.files)):
        wanted = [
            tool_named(name) for name in presets_lacking([], state.files) or presets_lacking([], ["any.py"])
        ]
        examples = "; ".join(tool.install or tool.name for tool in wanted[:3] if tool)
        raise RevsynthError(
            f"no reviewer is installed or configured. Install a linter (for example: {examples}), "
            "or name a command or an AI engine in revsynth.toml. For the choices: revsynth doctor"
        )
