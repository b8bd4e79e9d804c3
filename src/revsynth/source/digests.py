"""Digests of a version's files. They are git's own, so files that git knows to be unchanged need no reading."""

import hashlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from revsynth.errors import RevsynthError
from revsynth.source.snapshot import parents_of
from revsynth.source.tree import OWN_FOLDER, find_root
from revsynth.source.version import Version
from revsynth.system.git import Git

_MOST_WALKED = 50_000
_LARGEST_READ = 2**26
_NOT_SOURCES = (".git", OWN_FOLDER, "node_modules", "__pycache__")
# A folder that holds one of these is a cache or a set of installed packages.
_NOT_SOURCES_MARKS = ("CACHEDIR.TAG", "pyvenv.cfg", "conda-meta")


def digest_of(path: Path | str) -> str | None:
    """None if there is no such file to read."""
    try:
        if not os.path.isfile(path):
            return None
        status = os.stat(path)
        if status.st_size > _LARGEST_READ:
            return f"{status.st_size} bytes at {status.st_mtime_ns}"
        return _blob_id(Path(path).read_bytes())
    except (OSError, ValueError):
        return None


def digests_under(folder: Path, is_wanted: Callable[[str], bool]) -> dict[str, str | None]:
    """By the paths from `folder`."""
    return {path: digest_of(folder / path) for path in _walk(folder, [""]) if is_wanted(path)}


def repository_digests(
    version: Version, is_wanted: Callable[[str], bool], is_wanted_if_ignored: Callable[[str], bool]
) -> dict[str, str]:
    """By the paths from the top of the repository. Ignored files count too, since code is often generated."""
    root = version.work_tree.root
    top = find_root(root)
    known, ignored = _asked_of_git(top) if (top / ".git").exists() else ({"": None}, [])
    digests = {path: blob for path, blob in known.items() if blob and is_wanted(path)}
    unknown = filter(is_wanted, _walk(top, [path for path, blob in known.items() if blob is None]))
    read = {
        path: digest_of(top / path) for path in (*unknown, *filter(is_wanted_if_ignored, _walk(top, ignored)))
    }
    for file, content in version.replaced.items():
        if is_wanted(path := (root / file).relative_to(top).as_posix()):
            read[path] = None if content is None else _blob_id(content)
    return {path: digest for path, digest in sorted((digests | read).items()) if digest}


def _asked_of_git(top: Path) -> tuple[dict[str, str | None], list[str]]:
    """Each path with its digest if git vouches for it, and the ignored files and folders."""

    def listed(*options: str) -> list[str]:
        return os.fsdecode(Git(top).output("ls-files", "-z", "--exclude-standard", *options)).split("\0")[:-1]

    known: dict[str, str | None] = {}
    for entry in listed("-v", "--stage", "--cached", "--modified", "--others"):
        if entry.startswith("? "):
            known[entry[2:].rstrip("/")] = None
        else:
            facts, _, path = entry.partition("\t")
            # A modified file is listed again under another tag. Links and submodules have other modes.
            known[path] = facts.split()[2] if facts.startswith("H 100") and path not in known else None
    ignored = {path.rstrip("/") for path in listed("--others", "--ignored", "--directory")}
    # A folder that ignores itself, as `.venv` does, is listed together with what it holds.
    return known, sorted(path for path in ignored if ignored.isdisjoint(parents_of(path)))


def _walk(top: Path, starts: list[str]) -> Iterator[str]:
    """The files that `starts` name or hold."""
    walked = 0
    for start in starts:
        # Git lists the files of our own folder while another thread is still making it ignore itself.
        if os.path.basename(start) in _NOT_SOURCES or OWN_FOLDER in start.split("/"):
            continue
        if not os.path.isdir(top / start):
            yield start
        for folder, subfolders, names in os.walk(top / start):
            if any(mark in names or mark in subfolders for mark in _NOT_SOURCES_MARKS):
                subfolders.clear()
                continue
            subfolders[:] = sorted(name for name in subfolders if name not in _NOT_SOURCES)
            if (walked := walked + len(names)) > _MOST_WALKED:
                raise RevsynthError(f"{top} has more than {_MOST_WALKED:,} files that git does not track")
            within = Path(folder).relative_to(top)
            yield from ((within / name).as_posix() for name in sorted(names))


def _blob_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()
