"""The ids that reports print."""

from hashlib import blake2b

from revsynth.model import Finding

_BYTES = 8


class Fingerprints:
    """Issues that look alike are told apart by their order, so those of one file must be asked for from its top."""

    def __init__(self) -> None:
        self._occurrences: dict[str, int] = {}

    def next_for(self, anchor: Finding, topic: str) -> str:
        key = f"{anchor.file or ''}\0{topic}\0{_essence(anchor, topic)}"
        occurrence = self._occurrences[key] = self._occurrences.get(key, 0) + 1
        return blake2b(f"{key}\0{occurrence}".encode(), digest_size=_BYTES).hexdigest()


def _essence(anchor: Finding, topic: str) -> str:
    """The code, which outlasts moves and rewording. Without it, the words are all there is."""
    if anchor.code:
        return "".join(anchor.code.split())
    return "" if topic and not anchor.tool else " ".join(anchor.description.lower().split())
