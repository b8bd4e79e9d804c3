"""Text that no reader knows, read with the regular expression in a reviewer's `pattern` setting."""

import re
from functools import partial

from revsynth.converters.unread import unread_errors
from revsynth.errors import RevsynthError
from revsynth.model import Finding, Run
from revsynth.system.values import as_text
from revsynth.tools.base.output import InputSource, as_level, opening_of
from revsynth.tools.base.tool import Reader

GROUPS = ("file", "line", "column", "severity", "rule", "message")


def pattern_reader(pattern: str, setting: str = "pattern") -> Reader:
    """A reader for `read_output`. A faulty pattern is an error that names `setting`."""
    try:
        compiled = re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise RevsynthError(f"{setting} is not a valid regular expression: {error}") from error
    if unknown := sorted(compiled.groupindex.keys() - {*GROUPS}):
        raise RevsynthError(f"{setting} has a group named {unknown[0]!r}; the names are {', '.join(GROUPS)}")
    if "message" not in compiled.groupindex:
        raise RevsynthError(f"{setting} needs a group named message, such as (?P<message>.+)")
    if "line" in compiled.groupindex and "file" not in compiled.groupindex:
        raise RevsynthError(f"{setting} has a group named line, so it needs one named file")
    return Reader(
        "pattern", "headed", lambda text: True, partial(_convert, compiled), is_silent_when_clean=True
    )


def _convert(pattern: re.Pattern[str], text: str, source: InputSource) -> list[Run]:
    rows = {row: pattern.search(row) for row in text.split("\n") if row}
    if rows and not any(rows.values()):
        raise RevsynthError(f"no line of the output matches its pattern; it starts {opening_of(text)}")
    # A match that captures nothing is how a pattern accepts a line such as "No problems found".
    matches = (
        match for row in text.split("\n") if (match := rows.get(row)) and any(match.groupdict().values())
    )
    findings = [_finding(match.groupdict(), source) for match in matches]
    return source.linter_run(findings, unread_errors([row for row, match in rows.items() if not match]))


def _finding(groups: dict[str, str | None], source: InputSource) -> Finding:
    file = source.locator.file(groups.get("file"))
    return Finding(
        source.stem,
        source.tool,
        as_text(groups["message"]) or "",
        as_level(groups.get("severity")) or "medium",
        tool=source.tool,
        rule=as_text(groups.get("rule")),
        **source.locator.place(file, groups.get("line"), groups.get("column")),
    )
