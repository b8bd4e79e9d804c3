"""The findings of all folders, on the text that the editor has."""

import heapq
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pygls.uris import from_fs_path, to_fs_path

from revsynth.edits import ColumnUnit
from revsynth.errors import RevsynthError
from revsynth.lsp.alignment import Alignment, by_diff
from revsynth.lsp.folder import Folder, Snapshot
from revsynth.lsp.following import follow_issue
from revsynth.model import Issue
from revsynth.triage.rank import rank


@dataclass
class Document:
    """A file as the editor has it: open, with a version, or else as it is on disk."""

    uri: str
    lines: Sequence[str]
    version: int | None = None
    _alignment: Alignment | None = field(default=None, init=False)

    def alignment_from(self, saved: Sequence[str]) -> Alignment:
        """Kept, since hovers, code actions and the list all ask between two edits."""
        if self._alignment is None or self._alignment.old is not saved:
            self._alignment = by_diff(saved, self.lines)
        return self._alignment


@dataclass(frozen=True, slots=True)
class Shown:
    """An issue, moved to where its code is in `document`."""

    issue: Issue
    document: Document
    # The issue as it is in `snapshot`, which knows nothing of unsaved edits.
    saved: Issue
    snapshot: Snapshot


def path_of(uri: str) -> Path | None:
    """Editors spell URIs differently, so files are known by their real paths."""
    name = to_fs_path(uri)
    return Path(os.path.realpath(name)) if name else None


@dataclass
class Workspace:
    # What the editor's columns count.
    unit: ColumnUnit = "utf-16"
    folders: list[Folder] = field(default_factory=list)
    open: dict[Path, Document] = field(default_factory=dict)

    def snapshots(self) -> list[Snapshot]:
        return [folder.snapshot for folder in self.folders if folder.snapshot]

    def paths(self) -> list[Path]:
        """The files with findings."""
        return list(dict.fromkeys(path for snapshot in self.snapshots() for path in snapshot.issues))

    def folder_of(self, path: Path | None) -> Folder | None:
        around = [folder for folder in self.folders if path and path.is_relative_to(folder.real_path)]
        return max(around, key=lambda folder: len(folder.real_path.parts), default=None)

    def uri_of(self, path: Path) -> str:
        if path in self.open:
            return self.open[path].uri
        folder = self.folder_of(path)
        return from_fs_path(str(folder.path / path.relative_to(folder.real_path) if folder else path)) or ""

    def document(self, shown: Shown, file: str) -> Document | None:
        """A file that an issue refers to. None if the project has no such file."""
        tree = shown.snapshot.project.tree
        if file == shown.issue.file:
            return shown.document
        if tree.data(file) is None:
            return None
        path = Path(os.path.realpath(tree.root / file))
        return self.open.get(path) or Document(self.uri_of(path), tree.lines(file))

    def shown(self, path: Path | None) -> Iterator[Shown]:
        """In priority order. An issue that nested folders both know comes once."""
        streams = [self._shown(path, each) for each in self.snapshots() if path and path in each.issues]
        seen = set()
        for each in heapq.merge(*streams, key=lambda each: rank(each.saved)):
            if each.issue.fingerprint not in seen:
                seen.add(each.issue.fingerprint)
                yield each

    def find(self, uri: str, fingerprint: str) -> Shown:
        for each in self.shown(path_of(uri)):
            if each.issue.fingerprint == fingerprint:
                return each
        raise RevsynthError("that finding is no longer there")

    def _shown(self, path: Path, snapshot: Snapshot) -> Iterator[Shown]:
        issues = snapshot.issues[path]
        saved = snapshot.project.tree.lines(issues[0].file or "")
        document = self.open.get(path) or Document(self.uri_of(path), saved)
        alignment = document.alignment_from(saved) if saved and saved != document.lines else None
        for issue in issues:
            if moved := (follow_issue(issue, alignment) if alignment else issue):
                yield Shown(moved, document, issue, snapshot)
