"""Decide who reviews which files. The AI side loads only if an engine is configured."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from revsynth.diff import new_file
from revsynth.git import Git
from revsynth.globs import matches
from revsynth.model import Run
from revsynth.reviewers.linters import Linter
from revsynth.workflows.target import is_repository
from revsynth.workflows.workbench import Workbench

if TYPE_CHECKING:
    from revsynth.reviewers.context import Context
    from revsynth.reviewers.specialists import Specialist


@dataclass(frozen=True)
class Assignment:
    # For the progress line.
    name: str
    files: Sequence[str]
    work: Callable[[], Run]


def for_linters(linters: Sequence[Linter], bench: Workbench) -> list[Assignment]:
    assignments = []
    for linter in linters:
        if chosen := linter.choose(bench.files, bench.tree):
            share = list(filter(bench.request.has_share_of, chosen))
            assignments.append(
                Assignment(linter.name, share, partial(_lint, linter, share, set(chosen), bench))
            )
    return assignments


def for_specialists(context: "Context", bench: Workbench) -> list[Assignment]:
    """Each chosen specialist on each engine."""
    from revsynth.reviewers.consultation import consult
    from revsynth.reviewers.engines import engines_for

    assignments = [
        Assignment(
            f"{specialist.name} on {name}",
            list(context.change),
            partial(consult, specialist, engine, context, bench.tree, bench.site, bench.cache),
        )
        for name, engine in engines_for(bench.project.config).items()
        for specialist in _chosen_specialists(context, bench)
    ]
    # A shard with no files still reports its runs, or it would be taken for missing.
    return assignments if context.change or bench.request.shard else []


def context_for(bench: Workbench) -> "Context":
    from revsynth.reviewers.context import build_context, intent_of

    project, target = bench.project, bench.target
    change = {
        file: new_file(file, bench.tree.lines(file)) if target.change is None else target.change[file]
        for file in filter(bench.request.has_share_of, bench.files)
    }
    tracked = Git(project.root).paths("ls-files", "-z") if is_repository(project.tree) else bench.files
    quotable = [path for path in tracked if not matches(path, project.config.exclude)]
    return build_context(bench.tree, change, quotable, intent_of(target.title, target.body))


def _lint(linter: Linter, share: list[str], all_shares: set[str], bench: Workbench) -> Run:
    run = linter.review(share, bench.tree, bench.site)
    # A type checker also reports on the files that it follows imports into; another shard has those.
    ours = (
        finding
        for finding in run.findings
        if bench.request.has_share_of(finding.file) or (linter.takes_files and finding.file not in all_shares)
    )
    return replace(run, findings=tuple(ours))


def _chosen_specialists(context: "Context", bench: Workbench) -> "list[Specialist]":
    from revsynth.reviewers import specialists

    config, request, target = bench.project.config, bench.request, bench.target
    if request.agents:
        return specialists.named(config, request.agents)
    # Shards of whole files cannot see each other's content, and must still agree on who reviews.
    if request.all_agents or (request.shard and target.change is None):
        return list(specialists.all_specialists(config).values())
    return specialists.called_for(config, target.change or context.change, f"{target.title}\n{target.body}")
