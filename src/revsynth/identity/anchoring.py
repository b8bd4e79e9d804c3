"""Check a model's locations against the files, since models miscount lines and invent paths."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from revsynth.model import Finding
from revsynth.source.edits import code_of, split_lines
from revsynth.source.tree import SourceTree

# The number and sign that a prompt or a diff puts before a line.
_LINE_LABEL = re.compile(r"^\s*(?:\d+ [+ ]|\+)")
_SHORTEST_QUOTE = 3
_NEARLY_THE_SAME = 88


def anchored(finding: Finding, tree: SourceTree) -> Finding:
    if finding.tool or finding.file is None or finding.hidden:
        return finding
    if not tree.has(finding.file):
        return replace(finding, hidden="missing_file")
    lines = tree.lines(finding.file)
    count = len(lines) - (bool(lines) and not lines[-1])
    line = finding.line if finding.line and finding.line <= count else None
    quoted = (_squeezed(_LINE_LABEL.sub("", text)) for text in split_lines(finding.quote or ""))
    if quote := next((text for text in quoted if len(text) >= _SHORTEST_QUOTE), None):
        claimed = lines[line - 1 : finding.end_line or line] if line else []
        if not any(quote in _squeezed(text) for text in claimed):
            line = _line_with(quote, lines, finding.line or 1)
    if line is None:
        return replace(finding, line=None, column=None, end_line=None, end_column=None, code=None)
    last = min(count, line + (finding.end_line or 0) - (finding.line or 0)) if finding.end_line else line
    return replace(
        finding, line=line, end_line=last if last > line else None, code=code_of(lines[line - 1]) or None
    )


def _line_with(quote: str, lines: Sequence[str], near: int) -> int | None:
    from rapidfuzz import fuzz

    squeezed = dict(enumerate(map(_squeezed, lines), 1))
    found = [number for number, text in squeezed.items() if quote in text] or [
        number for number, text in squeezed.items() if fuzz.ratio(quote, text, score_cutoff=_NEARLY_THE_SAME)
    ]
    return min(found, key=lambda number: abs(number - near), default=None)


def _squeezed(code: str) -> str:
    return "".join(code.split())
