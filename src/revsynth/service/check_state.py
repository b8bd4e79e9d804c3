"""What the steps of one check share."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from revsynth.reviewers.runner import Runner
from revsynth.service.project import Project
from revsynth.source.globs import matches
from revsynth.source.snapshot import version_under_review
from revsynth.source.target import Target
from revsynth.source.tree import SourceTree
from revsynth.store.cache import Cache, user_folder

_SNIFFED_BYTES = 8000


@dataclass(frozen=True)
class Request:
    linters: bool = True
    ai: bool = True
    # Specialists by name. None leaves the choice to the change's content.
    agents: tuple[str, ...] | None = None
    all_agents: bool = False
    # (i, n): only the i-th of n shares of the files.
    shard: tuple[int, int] | None = None
    # Somebody else's change, in a temporary checkout. Its findings are not stored, its ignore comments do not
    # count, and answers are cached for the user.
    is_untrusted: bool = False
    # The folder whose `.venv`, `node_modules` and scripts may be run, if not the project's root.
    home: Path | None = None

    def has_share_of(self, file: str | None) -> bool:
        """By a hash of the path, so that every runner agrees without asking the others."""
        return self.shard is None or zlib.crc32((file or "").encode()) % self.shard[1] == self.shard[0] - 1


@dataclass(frozen=True)
class CheckState:
    project: Project
    target: Target
    request: Request
    # The version under review, which need not be the work tree.
    tree: SourceTree
    # The target's regular text files that the configuration does not exclude, of all shards.
    files: list[str]
    runner: Runner
    cache: Cache


@contextmanager
def check_state(project: Project, target: Target, request: Request) -> Iterator[CheckState]:
    with version_under_review(project.tree, target) as tree:
        files = [file for file in target.files if _is_reviewable(file, project, tree)]
        runner, cache = (
            Runner(request.home or project.root),
            Cache(user_folder() if request.is_untrusted else project.root),
        )
        yield CheckState(project, target, request, tree, files, runner, cache)


def _is_reviewable(file: str, project: Project, tree: SourceTree) -> bool:
    path = project.root / file
    if matches(file, project.config.exclude) or path == project.baseline_path or path.is_symlink():
        return False
    data = tree.data(file)
    return data is not None and b"\0" not in data[:_SNIFFED_BYTES]
