"""Run the reviewers on a target, and merge what they say."""

import dataclasses
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from msgspec.structs import replace

from revsynth.errors import RevsynthError
from revsynth.globs import matches
from revsynth.model import Issue, Review, Run
from revsynth.reviewers.anchoring import anchored
from revsynth.reviewers.linters import Linter, linters_for, presets_lacking
from revsynth.reviewers.parallel import Progress, run_all
from revsynth.reviewers.presets import PRESETS
from revsynth.reviewers.sendable import is_code
from revsynth.triage.rank import triage
from revsynth.triage.scope import in_scope
from revsynth.workflows import assignments
from revsynth.workflows.assignments import Assignment
from revsynth.workflows.merge import sifted
from revsynth.workflows.novelty import Claim, claim_of, compared_with_base
from revsynth.workflows.project import Project
from revsynth.workflows.target import Target
from revsynth.workflows.workbench import Request, Workbench, workbench

if TYPE_CHECKING:
    from revsynth.reviewers.context import Context


@dataclass(frozen=True)
class Checked:
    review: Review
    # With their findings.
    runs: list[Run]
    # What AI reviewers were told, if there are any.
    context: "Context | None"
    # Presets worth installing, for languages that no reviewer reads.
    lacking: list[str]


def review_target(project: Project, target: Target, request: Request, on_progress: Progress) -> Checked:
    with workbench(project, target, request) as bench:
        linters = linters_for(project.config, project.root, bench.site) if request.linters else []
        _need_reviewers(linters, bench)
        work = assignments.for_linters(linters, bench)
        context = assignments.context_for(bench) if project.config.engines and request.ai else None
        if context:
            work += assignments.for_specialists(context, bench)
        runs = run_all(
            [(each.name, each.work) for each in work], bench.site, on_progress, meanwhile=_load_store
        )
        runs, new = compared_with_base([_settled(run, bench) for run in runs], linters, bench, on_progress)
        review = _of_target(triage(runs, project.config), new, bench)
    if runs and not request.is_visit:
        _store(runs, work, linters, bench)
    bench.cache.prune()
    is_configured = project.config.reviewers or project.config.engines
    lacking = [] if is_configured else presets_lacking([linter.name for linter in linters], bench.files)
    return Checked(review, runs, context, lacking)


def _load_store() -> None:
    """The SARIF writer is slow to load, and the wait for the reviewers is free."""
    import_module("revsynth.store.findings")


def _store(runs: list[Run], work: list[Assignment], linters: list[Linter], bench: Workbench) -> None:
    from revsynth.store.findings import update_findings

    config = bench.project.config
    names, engines = {linter.name for linter in linters}, set(map(str.lower, config.engines))

    def is_current(run: Run) -> bool:
        """Only a check of everything forgets the reviewers that are gone."""
        return bench.target.scope != "all" or run.reviewer in names or run.engine in engines

    reviewed = {(run.reviewer, run.engine): each.files for run, each in zip(runs, work, strict=True)}
    update_findings(bench.project.tree, config, runs, reviewed, is_current)


def _need_reviewers(linters: list[Linter], bench: Workbench) -> None:
    if bench.project.config.engines:
        return
    if bench.request.agents or bench.request.all_agents:
        raise RevsynthError(
            "specialists need an AI engine: add one, such as [engines.claude], to revsynth.toml"
        )
    if not linters and any(map(is_code, bench.files)):
        raise RevsynthError(
            f"no reviewer is installed or configured. Install one of {', '.join(PRESETS)} "
            "(for example: pip install ruff), or name a command or an AI engine in revsynth.toml"
        )


def _settled(run: Run, bench: Workbench) -> Run:
    findings = tuple(anchored(finding, bench.tree) for finding in run.findings)
    return replace(run, scope=bench.target.scope, shard=bench.request.shard, findings=findings)


def _of_target(review: Review, new: set[Claim], bench: Workbench) -> Review:
    target, mode = bench.target, bench.project.config.filter_mode or "new"
    named = {None, *target.files}

    def is_outside(issue: Issue) -> bool:
        # A type checker follows imports into files that it was not given.
        if issue.file and matches(issue.file, bench.project.config.exclude):
            return True
        if target.change is None:
            return target.scope == "files" and mode != "all" and issue.file not in named
        return not in_scope(issue, target.change, mode) and not any(claim_of(m) in new for m in issue.members)

    project = dataclasses.replace(bench.project, tree=bench.tree)
    review = sifted(review, project, is_outside, target.change if bench.request.is_visit else None)
    return replace(review, hidden=tuple(map(_with_scope_recorded, review.hidden)))


def _with_scope_recorded(issue: Issue) -> Issue:
    """A later merge of shards cannot lint the base, so the members themselves keep the verdict."""
    if issue.hidden != "out_of_scope":
        return issue
    return replace(issue, members=tuple(replace(member, hidden=issue.hidden) for member in issue.members))
