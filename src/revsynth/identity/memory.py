"""The earlier names for `memo.py` and `recognition.py`."""

from revsynth.identity.memo import Memo
from revsynth.identity.recognition import memo_of
from revsynth.identity.sources import LinesOf, Sources
from revsynth.model import Issue

__all__ = ["Memo", "Memory"]


class Memory:
    def __init__(self, lines_of: LinesOf) -> None:
        self._sources = Sources(lines_of)

    def memo(self, issue: Issue) -> Memo:
        return memo_of(issue, self._sources)
