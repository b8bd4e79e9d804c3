"""Run the reviewers on a target, and merge what they say."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from revsynth.errors import RevsynthError
from revsynth.model import Issue, Review, Run
from revsynth.reviewers.anchoring import anchored
from revsynth.reviewers.linters import Linter, linters_for
from revsynth.reviewers.parallel import Progress, run_all
from revsynth.reviewers.presets import PRESETS
from revsynth.reviewers.sendable import is_code
from revsynth.reviewers.site import Site
from revsynth.store.cache import Cache
from revsynth.store.findings import update_findings
from revsynth.tree import SourceTree
from revsynth.triage.filters import hide
from revsynth.triage.rank import triage
from revsynth.triage.scope import in_scope
from revsynth.workflows import assignments
from revsynth.workflows.assignments import Assignment, Shard
from revsynth.workflows.merge import quieted
from revsynth.workflows.novelty import Claim, Comparison, claim_of
from revsynth.workflows.project import Project
from revsynth.workflows.snapshot import version_under_review
from revsynth.workflows.target import Target

if TYPE_CHECKING:
    from revsynth.reviewers.context import Context


@dataclass(frozen=True)
class Request:
    linters: bool = True
    ai: bool = True
    # Specialists by name. None leaves the choice to the change's content.
    agents: tuple[str, ...] | None = None
    all_agents: bool = False
    shard: Shard | None = None
    # Use the cache, and update the findings file, under the project's root.
    remember: bool = True
    # The folder whose `.venv`, `node_modules` and scripts may be run, if not the project's root.
    home: Path | None = None


@dataclass(frozen=True)
class Checked:
    # Without what is out of scope, dismissed or below a threshold.
    review: Review
    # With their findings.
    runs: list[Run]
    # What AI reviewers were told, if there are any.
    context: "Context | None"


def review_target(
    project: Project, target: Target, request: Request, on_progress: Progress = lambda activity: None
) -> Checked:
    site, cache = Site(request.home or project.root), Cache(project.root if request.remember else None)
    linters = linters_for(project.config, project.root, site) if request.linters else []
    with version_under_review(project.tree, target) as tree:
        files = assignments.reviewable(target.files, project, tree)
        if request.linters and not linters and not project.config.engines and any(map(is_code, files)):
            raise RevsynthError(
                f"no reviewer is installed or configured. Install one of {', '.join(PRESETS)} "
                "(for example: pip install ruff), or name a command or an AI engine in revsynth.toml"
            )
        context, consultations = _consultations(project, target, request, files, tree, site, cache)
        work = assignments.linter_assignments(linters, files, tree, site, request.shard) + consultations
        runs = [
            replace(
                run,
                scope=target.scope,
                shard=request.shard,
                findings=tuple(anchored(f, tree) for f in run.findings),
            )
            for run in run_all([(each.name, each.work) for each in work], site, on_progress)
        ]
        new, runs = _compared_with_base(project, target, linters, runs, tree, site, cache, on_progress)
        review = _scoped(triage(runs, project.config), project, target, new)
        review = quieted(review, dataclasses.replace(project, tree=tree))
    if request.remember and runs:
        reviewed = {(run.reviewer, run.engine): each.files for run, each in zip(runs, work, strict=True)}
        is_everything = target.scope == "all" and request == Request()
        update_findings(project.tree, project.config, runs, reviewed, is_everything=is_everything)
        cache.prune()
    return Checked(review, runs, context)


def _consultations(
    project: Project,
    target: Target,
    request: Request,
    files: list[str],
    tree: SourceTree,
    site: Site,
    cache: Cache,
) -> "tuple[Context | None, list[Assignment]]":
    config = project.config
    if not config.engines and (request.agents or request.all_agents):
        raise RevsynthError(
            "specialists need an AI engine: add one, such as [engines.claude], to revsynth.toml"
        )
    if not config.engines or not request.ai:
        return None, []
    from revsynth.reviewers.specialists import all_specialists

    context = assignments.context_for(project, target, files, tree, request.shard)
    # Shards cannot see each other's content, and must still agree on who reviews.
    takes_all = request.all_agents or (request.shard and target.change is None and request.agents is None)
    names = list(all_specialists(config)) if takes_all else request.agents
    work = assignments.specialist_assignments(config, names, target, context, tree, site, cache)
    return context, work if context.change or request.shard else []


def _compared_with_base(
    project: Project,
    target: Target,
    linters: list[Linter],
    runs: list[Run],
    tree: SourceTree,
    site: Site,
    cache: Cache,
    on_progress: Progress,
) -> tuple[set[Claim], list[Run]]:
    if target.change is None or target.base is None or project.config.filter_mode not in (None, "new"):
        return set(), runs
    comparison = Comparison(project.root, tree, target.change, target.base, site, cache)
    new, troubles = comparison.new_claims(linters, runs, on_progress)
    return new, [
        replace(run, status="partial", reason=troubles[run.reviewer])
        if run.reviewer in troubles and run.status == "ok"
        else run
        for run in runs
    ]


def _scoped(review: Review, project: Project, target: Target, new: set[Claim]) -> Review:
    mode, named = project.config.filter_mode or "new", {None, *target.files}

    def is_outside(issue: Issue) -> bool:
        if target.change is None:
            return target.scope == "files" and mode != "all" and issue.file not in named
        return not in_scope(issue, target.change, mode) and not any(claim_of(m) in new for m in issue.members)

    review = hide(review, "out_of_scope", is_outside)
    # A later merge of shards cannot lint the base, so the members themselves record the verdict.
    marked = (
        replace(issue, members=tuple(replace(member, hidden=issue.hidden) for member in issue.members))
        for issue in review.hidden
    )
    return replace(review, hidden=tuple(marked))
