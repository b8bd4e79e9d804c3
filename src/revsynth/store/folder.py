"""`.revsynth/`, the project's folder of findings and caches, which git ignores."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from revsynth.errors import RevsynthError
from revsynth.source.tree import OWN_FOLDER
from revsynth.system.files import write_atomically

FINDINGS = f"{OWN_FOLDER}/findings.sarif"
# What bots said on a pull request is kept apart, so that a check neither erases it nor pays for it.
COLLECTED = f"{OWN_FOLDER}/collected.sarif"

_SECONDS_TO_WAIT = 60


def stored_reports(root: Path) -> list[Path]:
    """The files of findings that exist."""
    return [root / name for name in (FINDINGS, COLLECTED) if (root / name).is_file()]


def own_folder(root: Path) -> Path:
    folder = root / OWN_FOLDER
    if not (folder / ".gitignore").exists():
        write_atomically(folder / ".gitignore", b"*\n")
    return folder


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """Hold off other revsynth processes while a stored file is read, changed and written."""
    import sqlite3

    # An empty database is a lock on every system. Loading filelock would take a tenth of the hook's time.
    path = own_folder(root) / "lock.sqlite"
    with ExitStack() as stack:
        try:
            database = stack.enter_context(closing(sqlite3.connect(path, timeout=_SECONDS_TO_WAIT)))
            database.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise RevsynthError(f"another revsynth has held {path} for {_SECONDS_TO_WAIT} s") from error
            raise RevsynthError(f"cannot write {path}: {error}") from error
        try:
            yield
        except OSError as error:
            raise RevsynthError(f"cannot write {error.filename or path}: {error.strerror}") from error
