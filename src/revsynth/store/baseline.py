"""The committed file of dismissed and baselined issues: JSON, sorted, one issue a line."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from revsynth.errors import RevsynthError
from revsynth.identity.memory import Memo
from revsynth.system.files import decode, read_input, write_atomically

FORMAT_VERSION = 1


class Dismissal(Memo, frozen=True):
    reason: str = ""


class Baseline(msgspec.Struct, frozen=True):
    version: int
    dismissed: tuple[Dismissal, ...] = ()
    accepted: tuple[Memo, ...] = ()


def load_baseline(path: Path) -> Baseline:
    return parse_baseline(read_input(path), str(path)) if path.exists() else Baseline(FORMAT_VERSION)


def parse_baseline(data: bytes, name: str) -> Baseline:
    text = decode(data)
    try:
        content = msgspec.json.decode(text)
        version = content.get("version") if isinstance(content, dict) else None
        if type(version) is int and version > FORMAT_VERSION:
            raise RevsynthError(f"{name} is in format version {version}; upgrade revsynth to read it")
        if version == "2.1.0":
            raise RevsynthError(
                f"{name} is SARIF, not a baseline. Make one from it with: revsynth baseline {name}"
            )
        return msgspec.convert(content, Baseline)
    except (msgspec.DecodeError, RecursionError) as error:
        cause = "it has unresolved merge conflicts" if "\n<<<<<<<" in text else error
        raise RevsynthError(f"{name} is not a readable baseline file: {cause}") from error


def save_baseline(path: Path, baseline: Baseline) -> None:
    sections = [
        f'  "version": {FORMAT_VERSION}',
        _section("dismissed", baseline.dismissed),
        _section("accepted", baseline.accepted),
    ]
    write_atomically(path, ("{\n" + ",\n".join(sections) + "\n}\n").encode())


def _section(name: str, memos: Iterable[Memo]) -> str:
    ordered = sorted(memos, key=lambda memo: (memo.file or "", memo.fingerprint))
    rows = ",".join(
        "\n    " + msgspec.json.format(msgspec.json.encode(memo), indent=0).decode() for memo in ordered
    )
    return f'  "{name}": [{rows}\n  ]'
