"""Run the reviewers on a target, and merge what they say."""

import dataclasses
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from msgspec.structs import replace

from revsynth.errors import RevsynthError
from revsynth.identity.anchoring import anchored
from revsynth.model import Issue, Run
from revsynth.reviewers.linters import Linter, linters_for, presets_lacking
from revsynth.reviewers.parallel import Progress, run_all
from revsynth.service import assignments
from revsynth.service.assignments import Assignment
from revsynth.service.check_state import CheckState, Request, check_state
from revsynth.service.novelty import Claim, claim_of, compared_with_base
from revsynth.service.pipeline import Focus, Outcome, run_pipeline, triage
from revsynth.service.project import Project
from revsynth.source.file_kinds import is_code
from revsynth.source.globs import matches
from revsynth.source.target import Selection, Target, select
from revsynth.tools.base.catalog import presets
from revsynth.triage.scope import in_scope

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
    """Unlike a merge, a check blocks on issues of high severity unless it is told otherwise."""
    config = dataclasses.replace(project.config, fail_on=project.config.fail_on or "high")
    target = select(project.tree, selection)
    on_progress(f"reading the {target.description}")
    return review_target(dataclasses.replace(project, config=config), target, request, on_progress)


def review_target(project: Project, target: Target, request: Request, on_progress: Progress) -> Checked:
    with check_state(project, target, request) as state:
        linters = linters_for(project.config, project.root, state.runner) if request.linters else []
        _require_reviewers(linters, state)
        work = assignments.for_linters(linters, state)
        context = assignments.context_for(state) if project.config.engines and request.ai else None
        if context:
            work += assignments.for_specialists(context, state)
        runs = run_all(
            [(each.name, each.work) for each in work], state.runner, on_progress, meanwhile=_load_store
        )
        runs, new = compared_with_base(
            [_anchored_run(run, state) for run in runs], linters, state, on_progress
        )
        outcome = _outcome(runs, new, state)
    if runs and not request.is_untrusted:
        _store(runs, work, linters, state)
    state.cache.prune()
    is_configured = project.config.reviewers or project.config.engines
    lacking = [] if is_configured else presets_lacking([linter.name for linter in linters], state.files)
    return Checked(outcome, target, context, lacking)


def _load_store() -> None:
    """The SARIF writer is slow to load, and the wait for the reviewers is free."""
    import_module("revsynth.store.findings")


def _store(runs: list[Run], work: list[Assignment], linters: list[Linter], state: CheckState) -> None:
    from revsynth.store.findings import update_findings

    config = state.project.config
    names, engines = {linter.name for linter in linters}, set(map(str.lower, config.engines))

    def is_current(run: Run) -> bool:
        """Only a check of everything forgets the reviewers that are gone."""
        return state.target.scope != "all" or run.reviewer in names or run.engine in engines

    reviewed = {(run.reviewer, run.engine): each.files for run, each in zip(runs, work, strict=True)}
    update_findings(state.project.tree, lambda runs: triage(runs, config), runs, reviewed, is_current)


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


def _anchored_run(run: Run, state: CheckState) -> Run:
    findings = tuple(anchored(finding, state.tree) for finding in run.findings)
    return replace(run, scope=state.target.scope, shard=state.request.shard, findings=findings)


def _outcome(runs: list[Run], new: set[Claim], state: CheckState) -> Outcome:
    target, mode = state.target, state.project.config.filter_mode or "new"
    named = {None, *target.files}

    def is_outside(issue: Issue) -> bool:
        # A type checker follows imports into files that it was not given.
        if issue.file and matches(issue.file, state.project.config.exclude):
            return True
        if target.change is None:
            return target.scope == "files" and mode != "all" and issue.file not in named
        return not in_scope(issue, target.change, mode) and not any(claim_of(m) in new for m in issue.members)

    focus = Focus(target.change, is_outside, state.request.is_untrusted)
    outcome = run_pipeline(runs, dataclasses.replace(state.project, tree=state.tree), focus)
    review = replace(outcome.review, hidden=tuple(map(_with_scope_recorded, outcome.review.hidden)))
    return dataclasses.replace(outcome, project=state.project, review=review)


def _with_scope_recorded(issue: Issue) -> Issue:
    """A later merge of shards cannot lint the base, so the members themselves keep the verdict."""
    if issue.hidden != "out_of_scope":
        return issue
    return replace(issue, members=tuple(replace(member, hidden=issue.hidden) for member in issue.members))
