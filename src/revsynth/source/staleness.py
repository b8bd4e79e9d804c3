"""Tell from a linter's finding alone that its file has changed since the linter ran.

Most reports give line numbers and no code. These signs miss many changes, but they do not accuse a fresh report.
"""

import re
from collections.abc import Sequence

from revsynth.model import Finding, Location

# A message's subject is a quoted name that starts it, or that follows words such as "unused variable".
_SUBJECT = re.compile(
    r"""(?:(?:(?:un(?:used|defined)|local)\ )+(?:(?:function|method|lambda)\ )?(?:name|variable|import|argument):?\ )
        [`'"](?:[\w.]*\.)?(\w+)[`'"]
      | [`'"](?:[\w.]*\.)?(\w+)[`'"]\ (?:imported|is\ (?:not\ defined|defined|assigned|declared|never))""",
    re.IGNORECASE | re.VERBOSE,
)
# Some linters point at the start of a statement whose later lines hold the name.
_STATEMENT_LINES = 100
_THREE_LOWER = re.compile("[a-z]{3}")
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")


def is_misplaced(finding: Finding, lines: Sequence[str]) -> bool:
    """Whether the finding cannot have been made on these lines."""
    if finding.tool is None or finding.line is None or not lines:
        return False
    if finding.line > len(lines) + 1:
        return True
    if not finding.fixes and _ends_badly(finding, lines):
        return True
    # A long line's range may start inside a word, and a fix may turn `elif` into `if`, but no rule does both.
    edits = (
        edit.location for fix in finding.fixes for edit in fix.edits if edit.location.file == finding.file
    )
    return _lacks_subject(finding, finding.line, lines) or (
        any(_fits_badly(place, lines) for place in edits) and _fits_badly(finding, lines)
    )


def _lacks_subject(finding: Finding, line: int, lines: Sequence[str]) -> bool:
    subject = _SUBJECT.match(finding.description)
    if subject is None:
        return False
    name, last = subject[1] or subject[2], finding.end_line or line
    if finding.column and finding.end_column and last == line and line <= len(lines):
        # An exact range spares the search of a minified line. It may hold an alias instead of the name.
        start = max(finding.column - 1 - 2 * len(finding.description), 0)
        return not _has_word(lines[line - 1][start : finding.end_column + len(finding.description)], name)
    while last < min(len(lines), line + _STATEMENT_LINES) and _goes_on(
        lines[last - 1], lines[last], lines[line - 1]
    ):
        last += 1
    return not any(name in text for text in lines[line - 1 : last])


def _has_word(text: str, name: str) -> bool:
    return name in re.split(r"\W+", text)


def _goes_on(line: str, following: str, first: str) -> bool:
    is_deeper = len(following) - len(following.lstrip()) > len(first) - len(first.lstrip())
    return is_deeper or not following.strip() or line.endswith("\\")


def _ends_badly(finding: Finding, lines: Sequence[str]) -> bool:
    """Whether the range ends inside a word or past its line. Some tools are one short, or mark one character."""
    line, column = finding.end_line or finding.line or 0, finding.end_column or 0
    if column < 2 or line > len(lines) or (not finding.end_line and column <= (finding.column or 1) + 1):
        return False
    return column > len(lines[line - 1]) + 2 or bool(_THREE_LOWER.match(lines[line - 1], column - 2))


def _fits_badly(place: Finding | Location, lines: Sequence[str]) -> bool:
    """Whether the range starts or ends inside a word, or past the end of its line."""
    ends = ((place.line, place.column), (place.end_line or place.line, place.end_column))
    return any(
        column > len(lines[line - 1]) + 2 or _TWO_LETTERS.match(lines[line - 1], column - 2)
        for line, column in ends
        if line and column and column > 1 and line <= len(lines)
    )
