"""One version of the project, on disk where linters can read it: the work tree itself, or a snapshot."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from revsynth.source.scratch import scratch_folder
from revsynth.source.snapshot import Replaced, Snapshot
from revsynth.source.target import everything
from revsynth.source.tree import SourceTree


class Version:
    def __init__(self, work_tree: SourceTree, replaced: Replaced, scratch: Path) -> None:
        self.work_tree = work_tree
        self.replaced = replaced
        # Compilers tell versions apart by their files' times alone, so no two versions share these caches.
        self.caches = scratch / "caches"
        self._files: dict[str, list[str]] = {}
        self._snapshot = Snapshot(work_tree.root, replaced, scratch) if replaced else None
        self.tree = self._snapshot.tree if self._snapshot else work_tree

    @property
    def listed(self) -> list[str]:
        """The work tree's files, with those that git tracks and that are not on disk."""
        return _listed(self.work_tree)

    def files_in(self, folder: str = "") -> list[str]:
        """All that it has in a folder, less those that git ignores. A folder above the root holds them all."""
        start = f"{folder}/" if folder and not folder.startswith("..") else ""
        if start not in self._files:
            names = {file for file in (*self.listed, *self.replaced) if file.startswith(start)}
            self._files[start] = sorted(filter(self.has, names))
        return self._files[start]

    def has(self, file: str) -> bool:
        if file in self.replaced:
            return self.replaced[file] is not None
        return os.path.isfile(f"{self.work_tree.root}/{file}")

    def make_real(self, files: Iterable[str]) -> None:
        """Have these files and their neighbours be no links."""
        if self._snapshot:
            self._snapshot.copy_folders_of(files)


@contextmanager
def open_version(
    work_tree: SourceTree, replaced: Replaced, purpose: str, *, is_lasting: bool
) -> Iterator[Version]:
    """A lasting version has the same path and caches whenever it is opened for the same purpose."""
    with scratch_folder(
        work_tree.root, purpose if replaced else "work-tree", is_lasting=is_lasting
    ) as scratch:
        yield Version(work_tree, replaced, scratch)


@lru_cache(maxsize=1)  # A change and its base are versions of one work tree.
def _listed(work_tree: SourceTree) -> list[str]:
    return everything(work_tree).files
