"""`--format rdjson`: reviewdog's diagnostic format."""

from collections.abc import Sequence
from itertools import pairwise

import msgspec

from revsynth.model import Edit, Finding, Fix, Issue, Location, Review, Severity
from revsynth.reports.notes import note, paragraph
from revsynth.reports.view import View
from revsynth.source.edits import length_in, still_applies
from revsynth.source.tree import is_absolute
from revsynth.system.values import Json

_SEVERITIES: dict[Severity, str] = {"critical": "ERROR", "high": "ERROR", "medium": "WARNING", "low": "INFO"}
_MOST_LINES_BETWEEN, _MOST_CHARACTERS_BETWEEN = 30, 4000


def render(review: Review, view: View) -> str:
    report = {"source": {"name": "revsynth"}, "diagnostics": [_diagnostic(i, view) for i in review.issues]}
    return msgspec.json.encode(report).decode() + "\n"


def _diagnostic(issue: Issue, view: View) -> Json:
    related = dict.fromkeys(place for member in issue.members for place in member.related)
    return _present(
        message=note(issue),
        severity=_SEVERITIES[issue.severity],
        code=_present(value=issue.topic or "review", url=issue.help_url),
        location=_location(issue.lead, view),
        suggestions=_suggestions(issue, view),
        related_locations=[
            _present(message=paragraph(place.message or ""), location=_location(place, view))
            for place in related
        ],
    )


def _location(place: Finding | Location, view: View) -> Json:
    if place.file is None:
        return {}
    path = place.file if is_absolute(place.file) else view.path_prefix + place.file
    if place.line is None:
        return {"path": path}
    lines = view.tree.unmasked.lines(place.file)
    # Without an end column, the end of a range with columns would be the start of its last line.
    has_columns = bool(place.end_column or not place.end_line)
    span = {"start": _position(place.line, place.column if has_columns else None, lines)}
    if place.end_line or place.end_column:
        span["end"] = _position(place.end_line or place.line, place.end_column, lines)
    return {"path": path, "range": span}


def _suggestions(issue: Issue, view: View) -> list[Json]:
    """One click applies a suggestion, so only a fix that is exact and still fits is offered, and as one."""
    for fix in issue.fixes:
        if fix.exact and issue.file and {edit.location.file for edit in fix.edits} == {issue.file}:
            lines = view.tree.unmasked.lines(issue.file)
            if still_applies(fix, lines) and (edit := _as_one_edit(fix, issue.file, view)):
                return [_suggestion(edit, lines)]
    return []


def _as_one_edit(fix: Fix, file: str, view: View) -> Edit | None:
    """The edit that also rewrites the code between the fix's edits. None if that is long or holds a secret."""
    if len(fix.edits) == 1:
        return fix.edits[0]
    edits = sorted(fix.edits, key=lambda edit: (edit.location.line or 1, edit.location.column or 1))
    first, last = edits[0].location, edits[-1].location
    pieces = [edits[0].text]
    for earlier, later in pairwise(edits):
        kept = _between(earlier.location, later.location, view.tree.lines(file))
        if kept is None or kept != _between(earlier.location, later.location, view.tree.unmasked.lines(file)):
            return None
        pieces += [kept, later.text]
    whole = Location(file, first.line, first.column, last.end_line or last.line, last.end_column)
    return Edit(whole, "".join(pieces))


def _between(earlier: Location, later: Location, lines: Sequence[str]) -> str | None:
    first, last = earlier.end_line or earlier.line or 1, later.line or 1
    if not 0 <= last - first <= _MOST_LINES_BETWEEN:
        return None
    start = earlier.end_column - 1 if earlier.end_column else len(lines[first - 1])
    end = (later.column or 1) - 1
    if first == last:
        return lines[first - 1][start:end] if 0 <= end - start <= _MOST_CHARACTERS_BETWEEN else None
    text = "\n".join([lines[first - 1][start:], *lines[first : last - 1], lines[last - 1][:end]])
    return text if len(text) <= _MOST_CHARACTERS_BETWEEN else None


def _suggestion(edit: Edit, lines: Sequence[str]) -> Json:
    place = edit.location
    first = place.line or 1
    last = min(place.end_line or first, len(lines))
    reaches_end = place.end_column is None or (place.end_line or first) > last
    start = _position(first, place.column or 1, lines)
    end = _position(last, len(lines[last - 1]) + 1 if reaches_end else place.end_column, lines)
    return {"range": {"start": start, "end": end}, "text": edit.text}


def _position(line: int, column: int | None, lines: Sequence[str]) -> Json:
    """Columns count UTF-8 bytes here."""
    if column and line <= len(lines) and not lines[line - 1].isascii():
        before = lines[line - 1][: column - 1]
        column += length_in(before, "utf-8") - len(before)
    return _present(line=line, column=column)


def _present(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}
