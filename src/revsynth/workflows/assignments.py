"""Decide who reviews which files."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from revsynth.config import Config
from revsynth.diff import new_file
from revsynth.git import Git
from revsynth.model import Run
from revsynth.reviewers.linters import Linter
from revsynth.reviewers.site import Site, matches
from revsynth.store.cache import Cache
from revsynth.tree import SourceTree
from revsynth.workflows.project import Project
from revsynth.workflows.target import Target, is_repository

if TYPE_CHECKING:
    from revsynth.reviewers.context import Context

Shard = tuple[int, int]

_SNIFFED_BYTES = 8000


@dataclass(frozen=True)
class Assignment:
    # For the progress line.
    name: str
    files: Sequence[str]
    work: Callable[[], Run]


def reviewable(files: Sequence[str], project: Project, tree: SourceTree) -> list[str]:
    """Regular text files that the configuration does not exclude."""
    baseline = project.baseline_path
    return [
        file
        for file in files
        if not matches(file, project.config.exclude)
        and project.root / file != baseline
        and not (project.root / file).is_symlink()
        and b"\0" not in (b"\0" if (data := tree.data(file)) is None else data[:_SNIFFED_BYTES])
    ]


def in_shard(file: str | None, shard: Shard | None) -> bool:
    """By a hash of the path, so that every runner agrees without asking the others."""
    return shard is None or zlib.crc32((file or "").encode()) % shard[1] == shard[0] - 1


def linter_assignments(
    linters: Sequence[Linter], files: Sequence[str], tree: SourceTree, site: Site, shard: Shard | None
) -> list[Assignment]:
    def work(linter: Linter, chosen: list[str], share: list[str]) -> Run:
        run = linter.review(share, tree, site)
        if shard is None:
            return run
        # A type checker also reports on the files that it follows imports into; another shard has those.
        known = set(chosen)
        is_ours = (
            in_shard(f.file, shard) or (linter.takes_files and f.file not in known) for f in run.findings
        )
        return replace(run, findings=tuple(f for f, ours in zip(run.findings, is_ours, strict=True) if ours))

    assignments = []
    for linter in linters:
        if chosen := linter.choose(files, tree):
            share = [file for file in chosen if in_shard(file, shard)]
            assignments.append(Assignment(linter.name, share, partial(work, linter, chosen, share)))
    return assignments


def context_for(
    project: Project, target: Target, files: Sequence[str], tree: SourceTree, shard: Shard | None
) -> "Context":
    from revsynth.reviewers.context import build_context, intent_of

    change = {
        file: new_file(file, tree.lines(file)) if target.change is None else target.change[file]
        for file in files
        if in_shard(file, shard)
    }
    tracked = Git(project.root).paths("ls-files", "-z") if is_repository(project.tree) else files
    quotable = [path for path in tracked if not matches(path, project.config.exclude)]
    return build_context(tree, change, quotable, intent_of(target.title, target.body))


def specialist_assignments(
    config: Config,
    names: Sequence[str] | None,
    target: Target,
    context: "Context",
    tree: SourceTree,
    site: Site,
    cache: Cache,
) -> list[Assignment]:
    """Each specialist on each engine: those in `names`, else those that the change calls for."""
    from revsynth.reviewers import specialists
    from revsynth.reviewers.consultation import consult
    from revsynth.reviewers.engines import engines_for

    if names is None:
        chosen = specialists.called_for(
            config, target.change or context.change, f"{target.title}\n{target.body}"
        )
    else:
        chosen = specialists.named(config, names)
    return [
        Assignment(
            f"{specialist.name} on {name}",
            list(context.change),
            partial(consult, specialist, engine, context, tree, site, cache),
        )
        for name, engine in engines_for(config).items()
        for specialist in chosen
    ]
