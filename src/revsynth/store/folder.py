"""`.revsynth/`, the project's folder of findings and caches, which git ignores."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from revsynth.errors import RevsynthError
from revsynth.source.tree import OWN_FOLDER
from revsynth.system.files import write_atomically

FINDINGS = f"{OWN_FOLDER}/findings.sarif"

_PATIENCE = 60


def own_folder(root: Path) -> Path:
    folder = root / OWN_FOLDER
    if not (folder / ".gitignore").exists():
        write_atomically(folder / ".gitignore", b"*\n")
    return folder


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """Hold off other revsynth processes while a stored file is read, changed and written."""
    from filelock import FileLock, Timeout

    path = own_folder(root) / "lock"
    try:
        with FileLock(path, timeout=_PATIENCE):
            yield
    except Timeout as error:
        raise RevsynthError(f"another revsynth has held {path} for {_PATIENCE} s") from error
