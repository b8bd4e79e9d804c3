"""Turn a program's arguments into what `check` reviews. The command line has its own, in terms of flags."""

from collections.abc import Sequence
from pathlib import Path

from revsynth.errors import RevsynthError
from revsynth.source.target import Selection


def selection_of(files: Sequence[Path], *, staged: bool, diff: str | None, everything: bool) -> Selection:
    given = {"staged": staged, "diff": diff, "all": everything, "files": everything and files}
    if len(names := [name for name, value in given.items() if value]) > 1:
        raise RevsynthError(f"{' and '.join(names)} cannot be used together")
    return Selection(list(map(str, files)), staged, diff, everything)
