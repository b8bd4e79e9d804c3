"""The committed file of dismissed and accepted issues: JSON, sorted, one issue a line."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from revsynth.errors import RevsynthError
from revsynth.identity.memo import Memo
from revsynth.system.files import decode, read_input, write_atomically

FORMAT_VERSION = 2

# This ends each list, so that every entry ends in a comma and any mix of two branches' lines is valid JSON.
_END = "end"


class Dismissal(Memo, frozen=True):
    reason: str = ""


class Baseline(msgspec.Struct, frozen=True):
    version: int = FORMAT_VERSION
    dismissed: tuple[Dismissal, ...] = ()
    accepted: tuple[Memo, ...] = ()


class _Header(msgspec.Struct):
    version: object = None


class _File(msgspec.Struct):
    version: int
    dismissed: tuple[Dismissal | Literal["end"], ...] = ()
    accepted: tuple[Memo | Literal["end"], ...] = ()


def load_baseline(path: Path) -> Baseline:
    return parse_baseline(read_input(path), str(path)) if path.exists() else Baseline()


def parse_baseline(data: bytes, name: str) -> Baseline:
    text = decode(data)
    try:
        version = msgspec.json.decode(text, type=_Header).version
        if type(version) is int and version > FORMAT_VERSION:
            raise RevsynthError(f"{name} is in format version {version}; upgrade revsynth to read it")
        if version == "2.1.0":
            raise RevsynthError(
                f"{name} is SARIF, not a baseline. Make one from it with: revsynth baseline {name}"
            )
        file = msgspec.json.decode(text, type=_File)
    except (msgspec.DecodeError, RecursionError) as error:
        cause = "it has unresolved merge conflicts; keep both sides" if "\n<<<<<<<" in text else error
        raise RevsynthError(f"{name} is not a readable baseline file: {cause}") from error
    # An entry that both sides of a merge added still stands for one issue.
    dismissed = dict.fromkeys(entry for entry in file.dismissed if not isinstance(entry, str))
    accepted = dict.fromkeys(entry for entry in file.accepted if not isinstance(entry, str))
    return Baseline(file.version, tuple(dismissed), tuple(accepted))


def save_baseline(path: Path, baseline: Baseline) -> None:
    sections = [
        f'  "version": {FORMAT_VERSION}',
        _section("dismissed", baseline.dismissed),
        _section("accepted", baseline.accepted),
    ]
    write_atomically(path, ("{\n" + ",\n".join(sections) + "\n}\n").encode())
    _let_git_merge(path)


def _section(name: str, memos: Iterable[Memo]) -> str:
    ordered = sorted(memos, key=lambda memo: (memo.file or "", memo.fingerprint))
    rows = (msgspec.json.format(msgspec.json.encode(each), indent=0).decode() for each in (*ordered, _END))
    return f'  "{name}": [\n    ' + ",\n    ".join(rows) + "\n  ]"


def _let_git_merge(path: Path) -> None:
    """Have this clone keep both sides' entries in a merge, unless the project says how to merge the file."""
    from revsynth.system.git import Git

    git = Git(path.parent)
    with suppress(RevsynthError, OSError):
        if (
            git.text("check-attr", "merge", "--", path.name).endswith(": unspecified")
            and " " not in path.name
        ):
            attributes = path.parent / git.text("rev-parse", "--git-path", "info/attributes")
            attributes.parent.mkdir(exist_ok=True)
            with attributes.open("a", encoding="utf-8") as file:
                file.write(f"\n{path.name} merge=union\n")
