"""Findings that need not be asked for again, by a digest of all that went into them."""

import time
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

import msgspec

from revsynth.errors import RevsynthError
from revsynth.model import Finding
from revsynth.source.tree import OWN_FOLDER
from revsynth.store.folder import own_folder
from revsynth.system.files import write_atomically
from revsynth.system.version import __version__

_KEPT_SECONDS = 30 * 24 * 3600


class Cache:
    """A damaged or unwritable entry is only a miss."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def get(self, *key: object) -> tuple[Finding, ...] | None:
        try:
            return msgspec.json.decode(_path(self._root, key).read_bytes(), type=tuple[Finding, ...])
        except (OSError, ValueError):
            return None

    def put(self, findings: tuple[Finding, ...], *key: object) -> None:
        with suppress(RevsynthError):
            own_folder(self._root)
            write_atomically(_path(self._root, key), msgspec.json.encode(findings))

    def prune(self) -> None:
        for entry in (self._root / OWN_FOLDER / "cache").glob("*"):
            with suppress(OSError):
                if time.time() - entry.stat().st_mtime > _KEPT_SECONDS:
                    entry.unlink()


def _path(root: Path, key: tuple[object, ...]) -> Path:
    digest = blake2b(msgspec.json.encode([__version__, key]), digest_size=16).hexdigest()
    return root / OWN_FOLDER / "cache" / f"{digest}.json"
