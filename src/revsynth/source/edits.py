"""Lines, columns and exact edits on text."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Literal

from msgspec.structs import replace

from revsynth.model import Edit, Finding, Fix, Location
from revsynth.source.snippets import bounded, is_unchanged

ColumnUnit = Literal["code points", "utf-16", "utf-8"]

_LINE_BREAK = re.compile(r"\r\n|\r|\n")
_CODE_LENGTH = 200
# Blank lines are taken to make code at most this many times as long.
_MOST_SPACING = 3
_CODECS = {"code points": ("utf-32-le", 4), "utf-16": ("utf-16-le", 2), "utf-8": ("utf-8", 1)}


def split_lines(text: str) -> list[str]:
    """Split as editors do; `str.splitlines` also breaks at form feeds and U+2028."""
    return _LINE_BREAK.split(text) if "\r" in text else text.split("\n")


def code_of(line: str) -> str:
    """A source line as `Finding.code` holds it."""
    return line[: _CODE_LENGTH * 2].strip()[:_CODE_LENGTH]


def length_in(text: str, unit: ColumnUnit) -> int:
    codec, width = _CODECS[unit]
    return len(text.encode(codec, "replace")) // width


def last_line(location: Location) -> int:
    """The last line that an edit touches. One that replaces whole lines ends at the start of the next."""
    first, last = location.line or 1, location.end_line or location.line or 1
    return last - 1 if last > first and location.end_column == 1 and (location.column or 1) == 1 else last


def lines_under(location: Location, lines: Sequence[str]) -> str | None:
    """The value of `Edit.before` for an edit at `location`."""
    return bounded(_text_under(location, lines))


def still_applies(fix: Fix, lines: Sequence[str]) -> bool:
    """Whether every line that the fix touches reads as it did when it was reviewed."""
    return all(_reads_as_before(edit, lines) for edit in fix.edits)


def with_replaced_lines(finding: Finding, lines: Sequence[str]) -> Finding:
    """Record the lines that a model's code replaces. It does not say, so its finding's are the best guess."""
    if not finding.fix_code or finding.before is not None or holds_fix_code(finding, lines):
        return finding
    place = Location(finding.file or "", finding.line, end_line=finding.end_line)
    return replace(finding, before=lines_under(place, lines))


def holds_fix_code(finding: Finding, lines: Sequence[str]) -> bool:
    """Whether the finding's line is part of its model's code, as it is once a guard has been put around it."""
    code = _without_spacing(split_lines(finding.fix_code or ""))
    if not code or finding.line is None:
        return False
    reach = _MOST_SPACING * len(code)
    above = _without_spacing(lines[max(finding.line - 1 - reach, 0) : finding.line - 1])
    around = above + _without_spacing(lines[finding.line - 1 : finding.line + reach])
    starts = range(max(len(above) - len(code) + 1, 0), min(len(above) + 1, len(around)))
    return any(around[start] == code[0] and around[start : start + len(code)] == code for start in starts)


def _without_spacing(lines: Iterable[str]) -> list[str]:
    return [code for line in lines if (code := "".join(code_of(line).split()))]


def edits_of(fixes: Iterable[Fix]) -> list[Edit]:
    """Fixes may share an edit, such as the import that both need."""
    return list(dict.fromkeys(edit for fix in fixes for edit in fix.edits))


def _reads_as_before(edit: Edit, lines: Sequence[str]) -> bool:
    place, before = edit.location, edit.before
    # Version 0.1 also recorded the untouched line at whose start an edit ends.
    if before and before.count("\n") > last_line(place) - (place.line or 1):
        before = before.rpartition("\n")[0]
    return is_unchanged(before, _text_under(place, lines))


def _text_under(location: Location, lines: Sequence[str]) -> str | None:
    if location.line is None or location.line > len(lines):
        return None
    return "\n".join(lines[location.line - 1 : last_line(location)])


class Text:
    """A file's content, addressable by line and column."""

    def __init__(self, content: str) -> None:
        self.content = content
        self.lines = split_lines(content)
        breaks = _LINE_BREAK.findall(content)
        self._line_break = breaks[0] if breaks else "\n"
        widths = (len(line) + len(end) for line, end in zip(self.lines, breaks, strict=False))
        self._starts = list(accumulate(widths, initial=0))

    def span(self, location: Location) -> tuple[int, int]:
        line = location.line or 1
        return self._offset(line, location.column or 1), self._offset(
            location.end_line or line, location.end_column
        )

    def edited(self, edits: Iterable[Edit]) -> str:
        """The content after edits that do not overlap, keeping the file's own line breaks."""
        pieces, done = [], 0
        for edit in sorted(edits, key=lambda edit: self.span(edit.location)):
            start, end = self.span(edit.location)
            pieces += [self.content[done:start], self._line_break.join(split_lines(edit.text))]
            done = max(done, start, end)
        return "".join([*pieces, self.content[done:]])

    def _offset(self, line: int, column: int | None) -> int:
        if line > len(self.lines):
            return len(self.content)
        width = len(self.lines[line - 1])
        return self._starts[line - 1] + (width if column is None else min(column - 1, width))
