"""What each session of a coding agent has been told, in one small file a session under `.revsynth/agents/`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from pathlib import Path

import msgspec

from revsynth.identity.memo import Memo
from revsynth.store.folder import locked, own_folder
from revsynth.system.files import write_atomically

FORMAT_VERSION = 1

_DIGEST_BYTES = 8
_KEPT_SECONDS = 30 * 24 * 3600


class Session(msgspec.Struct, rename="camel"):
    version: int = FORMAT_VERSION
    # These are the issues that it was given after its edits, and at its stops.
    told: list[Memo] = []
    sent_back: list[Memo] = []
    has_stopped: bool = False
    # It has been sent back this many times in a row.
    tries: int = 0
    # These are digests of the messages that the person has seen.
    notices: list[str] = []

    def is_news(self, notice: str) -> bool:
        """True only the first time that it is asked."""
        digest = _digest(notice)
        if is_new := digest not in self.notices:
            self.notices.append(digest)
        return is_new


@contextmanager
def opened_session(root: Path, session_id: str) -> Iterator[Session]:
    """Changes to it are saved. A hook that fires twice at once waits, and sees what its twin did."""
    path = own_folder(root) / "agents" / f"{_digest(session_id)}.json"
    with locked(root):
        try:
            stored = path.read_bytes()
            session = msgspec.json.decode(stored, type=Session)
        except (FileNotFoundError, msgspec.DecodeError):
            stored, session = b"", Session()
            _forget_old_sessions(path.parent)
        yield session
        if (updated := msgspec.json.encode(session)) != stored:
            write_atomically(path, updated)


def _forget_old_sessions(folder: Path) -> None:
    for path in folder.glob("[0-9a-f]" * 2 * _DIGEST_BYTES + ".json"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _KEPT_SECONDS:
                path.unlink()


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=_DIGEST_BYTES).hexdigest()
