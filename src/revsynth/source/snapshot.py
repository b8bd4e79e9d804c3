"""Show linters another version of the project without touching the work tree, the index or the stash."""

import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from revsynth.source.target import INDEX, Target
from revsynth.source.tree import OWN_FOLDER, SourceTree
from revsynth.system.git import Git

_LEFT_OUT = (".git", OWN_FOLDER)
_YEAR_2001 = 10**9


def stale_files(tree: SourceTree, target: Target) -> set[str]:
    """Those that differ between the work tree and the target's revision."""
    if target.revision is None:
        return set()
    revision = [] if target.revision == INDEX else [target.revision]
    options = ("--name-only", "-z", "--no-renames", "--relative", "--ignore-submodules")
    return set(Git(tree.root).paths("diff", *options, *revision, "--"))


@contextmanager
def version_under_review(tree: SourceTree, target: Target) -> Iterator[SourceTree]:
    """The work tree itself, unless it differs from the target's revision."""
    stale = stale_files(tree, target)
    if target.revision is None or not stale:
        yield tree
        return
    wanted = sorted(path for path in {*stale, *target.files} if not (tree.root / path).is_symlink())
    contents = Git(tree.root).contents(target.revision, wanted)
    with overlay(
        tree, {path: contents.get(path) for path in wanted if path in contents or path in stale}
    ) as snapshot:
        yield snapshot


@contextmanager
def overlay(
    tree: SourceTree, files: Mapping[str, bytes | None], home: Path | None = None
) -> Iterator[SourceTree]:
    """A temporary folder with `files` in it, or absent where None, and links to everything else in `tree`.

    Links keep this as quick in a huge repository as in a small one, and bring along `.venv` and `node_modules`.
    """
    with tempfile.TemporaryDirectory(prefix="revsynth-") as scratch:
        root = Path(scratch, tree.root.name or "root")
        written = {path: content for path, content in files.items() if content is not None}
        folders = {"."} | {folder.as_posix() for path in files for folder in PurePosixPath(path).parents}
        for folder in sorted(folders - written.keys()):
            (root / folder).mkdir(parents=True, exist_ok=True)
            for name in os.listdir(tree.root / folder) if (tree.root / folder).is_dir() else ():
                path = PurePosixPath(folder, name).as_posix()
                if path not in files and path not in folders and path not in _LEFT_OUT:
                    _link(tree.root / path, root / path)
        for path, content in written.items():
            _write(root / path, content, tree.root / path)
        yield SourceTree(root, mirror_of=home or tree.root)


def _write(path: Path, content: bytes, original: Path) -> None:
    path.write_bytes(content)
    if original.is_file():
        shutil.copymode(original, path)
    # Linters' caches trust time and size, which two versions written in the same second could share.
    stamp = _YEAR_2001 + zlib.crc32(content) % 10**8
    os.utime(path, (stamp, stamp))


def _link(original: Path, link: Path) -> None:
    try:
        link.symlink_to(original, target_is_directory=original.is_dir())
    except OSError:  # Windows only allows links in developer mode.
        (shutil.copytree if original.is_dir() else shutil.copy2)(original, link)
