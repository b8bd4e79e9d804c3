"""Show linters another version of the project without touching the work tree, the index or the stash.

A snapshot holds real copies of the files in the folders that matter, and links to all the rest. The links keep
it as quick in a huge repository as in a small one, and bring along `.venv` and `node_modules`. The copies are
for tools that skip links, as Go does, or that find the project from a file's real path, as Node does.
"""

import os
import posixpath
import shutil
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from revsynth.errors import RevsynthError
from revsynth.source.file_kinds import is_named_like_secret
from revsynth.source.target import INDEX, Target
from revsynth.source.tree import OWN_FOLDER, SourceTree, find_root
from revsynth.system.git import Git

# This holds the content of the files that differ from the work tree's, and None for those that are absent.
Replaced = Mapping[str, bytes | None]

_LEFT_OUT = (".git", OWN_FOLDER)
_LARGEST_COPY = 2**22
_SECOND = 10**9


def stale_files(tree: SourceTree, target: Target) -> set[str]:
    """Those that differ between the work tree and the target's revision."""
    if target.revision is None:
        return set()
    revision = [] if target.revision == INDEX else [target.revision]
    options = ("--name-only", "-z", "--no-renames", "--relative", "--ignore-submodules")
    return set(Git(tree.root).paths("diff", *options, *revision, "--"))


def replaced_in(tree: SourceTree, target: Target) -> Replaced:
    """What turns the work tree into the target's revision."""
    if target.revision is None:
        return {}
    # Git sees no difference in a file outside a sparse checkout, nor in one that `git rm --cached` has left.
    missing = (path for path in target.files if not os.path.lexists(tree.root / path))
    left = (path for path in removed_by(target) if os.path.isfile(tree.root / path))
    paths = sorted(
        p for p in {*stale_files(tree, target), *missing, *left} if not os.path.islink(tree.root / p)
    )
    contents = Git(tree.root).checked_out(target.revision, paths)
    return {path: contents.get(path) for path in paths}


def removed_by(target: Target) -> list[str]:
    """The files that the change deletes, and the old names of those that it renames."""
    changes = (target.change or {}).values()
    return [
        each.old_path for each in changes if each.old_path and (each.is_deleted or each.old_path != each.path)
    ]


def parents_of(path: str) -> list[str]:
    """The folders around a relative path, the nearest first. The root is the empty string."""
    parts = path.split("/")
    return ["/".join(parts[:count]) for count in reversed(range(len(parts)))]


class Snapshot:
    """A version of the project in `folder`, which may still hold an earlier snapshot.

    Files that are already right are left alone, so compilers rebuild only what differs. The whole repository is
    shown even if the project is a folder within it, since settings and packages may lie above that folder.
    """

    def __init__(self, project: Path, replaced: Replaced, folder: Path) -> None:
        self._source = find_root(project)
        self._copy = folder / "tree" / (self._source.name or "root")
        self._prefix = "".join(f"{name}/" for name in project.relative_to(self._source).parts)
        self._replaced = {self._prefix + path: content for path, content in replaced.items()}
        self._names: dict[str, set[str]] = {}
        for path in (path for path, content in self._replaced.items() if content is not None):
            for parent, child in zip(parents_of(path), [path, *parents_of(path)], strict=False):
                self._names.setdefault(parent, set()).add(posixpath.basename(child))
        self._wanted: set[str] = set()
        self._synced: set[str] = set()
        self._stamps_path = folder / "stamps"
        self._stamps: dict[str, list[int]] = {}
        with suppress(OSError, ValueError):
            self._stamps = msgspec.json.decode(self._stamps_path.read_bytes(), type=dict[str, list[int]])
        self.copy_folders_of(["", *replaced])
        self.tree = SourceTree(self._copy / self._prefix, mirror_of=project)

    def copy_folders_of(self, files: Iterable[str]) -> None:
        """Make real the folders around `files`, and the files in those folders."""
        folders = {posixpath.dirname(self._prefix + file) for file in files}
        self._wanted.update(parent for folder in folders for parent in parents_of(posixpath.join(folder, "")))
        try:
            for folder in sorted(self._wanted):
                if folder not in self._synced and self._is_folder(folder):
                    self._sync(folder)
            _mark_as_repository(self._copy)
            self._stamps_path.write_bytes(msgspec.json.encode(self._stamps))
        except OSError as error:
            raise RevsynthError(f"cannot copy the project to {self._copy}: {error}") from error

    def _is_folder(self, path: str) -> bool:
        if path in self._names or not path:
            return True
        source = f"{self._source}/{path}"
        is_reachable = posixpath.dirname(path) in self._synced and self._replaced.get(path) is None
        return is_reachable and os.path.isdir(source) and not os.path.islink(source)

    def _sync(self, folder: str) -> None:
        self._synced.add(folder)
        here = self._copy / folder
        if here.is_symlink() or not here.is_dir():
            _remove(str(here))
            here.mkdir(parents=True)
        sources, present = _entries(self._source / folder), _entries(here)
        given = self._names.get(folder, set())
        # What goes must go first, since a disk may take a name in other letters for the same file.
        for name in [*(present.keys() - sources.keys() - given), *(sources.keys() - given), *given]:
            if name in _LEFT_OUT:
                continue
            path, copy, source = posixpath.join(folder, name), f"{here}/{name}", sources.get(name)
            # A real folder stays one. As a link it would bring back old times, which compilers take as built.
            was_real = name in present and present[name].is_dir(follow_symlinks=False)
            if was_real and path not in self._wanted and _is_cache(copy):
                continue
            if (was_real or path in self._wanted or name == "node_modules") and self._is_folder(path):
                self._sync_folder(path, copy)
            elif (content := self._replaced.get(path)) is not None:
                _write(copy, content, f"{self._source}/{path}")
            elif source is None or path in self._replaced:
                _remove(copy)
            else:
                self._mirror(source, copy, path)

    def _sync_folder(self, path: str, copy: str) -> None:
        if posixpath.basename(path) == "node_modules" and path not in self._wanted:
            _link_packages(f"{self._source}/{path}", copy, self._source, self._copy)
        else:
            self._sync(path)

    def _mirror(self, source: os.DirEntry[str], copy: str, path: str) -> None:
        if source.is_symlink():
            _link(_within(source.path, self._source, self._copy), copy)
        elif source.is_dir() and _is_cache(source.path):
            _remove(copy)
        elif not source.is_file() or source.stat().st_size > _LARGEST_COPY or is_named_like_secret(path):
            _link(source.path, copy)
        elif self._stamps.get(ascii(path)) != _stamp(source, copy):
            try:
                _write(copy, Path(source).read_bytes(), source.path)
            except (PermissionError, FileNotFoundError):
                _link(source.path, copy)
            self._stamps[ascii(path)] = _stamp(source, copy)


def _entries(folder: Path | str) -> dict[str, os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return {entry.name: entry for entry in entries}
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return {}


def _is_cache(folder: str) -> bool:
    """A snapshot has its own. Building it into the work tree's `target` would leave that folder wrong."""
    return os.path.exists(f"{folder}/CACHEDIR.TAG") and not os.path.exists(f"{folder}/pyvenv.cfg")


def _stamp(source: os.DirEntry[str], copy: str) -> list[int]:
    """This changes whenever the original or its copy does."""
    status, copied = source.stat(), os.lstat(copy).st_mtime_ns if os.path.lexists(copy) else 0
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, copied]


def _write(path: str, content: bytes, original: str) -> None:
    is_file = os.path.isfile(path)
    if not is_file or os.path.islink(path) or Path(path).read_bytes() != content:
        # Tools' caches trust a file's size and its time in whole seconds, so new content needs a later second.
        later = os.stat(path).st_mtime_ns + _SECOND if is_file else 0
        _remove(path)
        Path(path).write_bytes(content)
        os.utime(path, ns=(max(time.time_ns(), later),) * 2)
    with suppress(OSError):
        os.chmod(path, os.stat(original).st_mode & 0o777 | 0o600)


def _link_packages(packages: str, copy: str, source: Path, snapshot: Path) -> None:
    """Link `node_modules`. A workspace's own packages are links in it, and must lead into the snapshot."""
    entries = _entries(packages)
    for scope in [name for name in entries if name.startswith("@")]:
        entries |= {f"{scope}/{name}": entry for name, entry in _entries(entries.pop(scope).path).items()}
    links = {name: os.path.realpath(entry) for name, entry in entries.items() if entry.is_symlink()}
    own = {name for name, to in links.items() if Path(to).is_relative_to(source) and "node_modules" not in to}
    if not own:
        _link(packages, copy)
        return
    _remove(copy)
    for name, entry in entries.items():
        os.makedirs(os.path.dirname(f"{copy}/{name}"), exist_ok=True)
        _link(_within(entry.path, source, snapshot) if name in own else entry.path, f"{copy}/{name}")


def _within(link: str, source: Path, snapshot: Path) -> str:
    """Where a link leads, moved into the snapshot if that place is in the repository."""
    place = Path(os.path.realpath(link))
    return str(snapshot / place.relative_to(source) if place.is_relative_to(source) else place)


def _link(original: str, link: str) -> None:
    if os.path.islink(link) and os.readlink(link) == original:
        return
    _remove(link)
    try:
        os.symlink(original, link, target_is_directory=os.path.isdir(original))
    except OSError:  # Windows only allows links in developer mode.
        (shutil.copytree if os.path.isdir(original) else shutil.copy2)(original, link)


def _remove(path: str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.unlink(path)


def _mark_as_repository(folder: Path) -> None:
    """Tools look for their settings up to the top of the repository, so the snapshot is an empty one."""
    for name in ("objects", "refs"):
        (folder / ".git" / name).mkdir(parents=True, exist_ok=True)
    (folder / ".git/HEAD").write_text("ref: refs/heads/main\n")
