"""mypy's default output."""

import re

from revsynth.converters import lines, mypy_notes
from revsynth.converters.source import Source
from revsynth.locator import Locator
from revsynth.model import Run
from revsynth.values import as_position

_MESSAGE = re.compile(
    r"(?P<file>\S.{0,500}?\.pyi?)(?::(?P<line>\d+)(?::(?P<column>\d+)(?::(?P<end_line>\d+):(?P<end_column>\d+))?)?)?"
    r": (?P<level>error|note|warning): (?P<text>.*)"
)
_CODE = re.compile(r"  \[([a-z][a-z-]*)\]$")
# `--pretty` wraps a long message, and then quotes the source, indented.
_WRAPPED = re.compile(
    r"^\S.{0,500}: error: .*(?:\n(?!.*: (?:error|note): )\S.*){1,20}(?=\n    .*\n +\^)", re.MULTILINE
)
_WRAPPED_CODE = re.compile(r"\n(?=\[[a-z-]+\]$)")
_SUMMARY = re.compile(
    r"^(?:Success: no issues found in \d+ source file|Found \d+ errors? in \d+ file)", re.MULTILINE
)
_STOPPED = re.compile(r"errors prevented further checking|error: INTERNAL ERROR")


def detect(content: str) -> bool:
    coded = (line for line in content.split("\n") if _CODE.search(line))
    return bool(_SUMMARY.search(content)) or any(map(_MESSAGE.match, coded))


def convert(content: str, source: Source) -> list[Run]:
    rows = _unwrapped(content).split("\n")
    matches = filter(None, map(_MESSAGE.match, rows))
    # A note without a line only says which function the next error is in.
    messages = [_message(m, source.locator) for m in matches if m["line"] or m["level"] != "note"]
    stopped = _STOPPED.search(content) or (
        not messages and re.search(r"^Found \d+ error", content, re.MULTILINE)
    )
    runs = mypy_notes.run_of(messages, "mypy stopped before checking everything" if stopped else None)
    # One log may hold other linters' lines too.
    rest = "\n".join(row for row in rows if not _MESSAGE.match(row))
    return runs + lines.convert(rest, source) if lines.detect(rest) else runs


def _unwrapped(content: str) -> str:
    return _WRAPPED.sub(lambda message: _WRAPPED_CODE.sub("  ", message[0]).replace("\n", " "), content)


def _message(match: re.Match[str], locator: Locator) -> mypy_notes.Message:
    code = _CODE.search(match["text"])
    last_column = as_position(match["end_column"], first=0)  # mypy's is inclusive.
    file = locator.file(match["file"])
    place = locator.place(
        file, match["line"], match["column"], match["end_line"], last_column, mypy_notes.COLUMN_UNIT
    )
    return mypy_notes.Message(
        match["level"], _CODE.sub("", match["text"]).rstrip(), code[1] if code else None, place
    )
