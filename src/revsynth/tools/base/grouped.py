"""Read text that lists findings under the name of their file."""

import re
from collections.abc import Iterator

from revsynth.model import Finding, Run
from revsynth.source.locator import Unit
from revsynth.tools.base.output import InputSource, as_level, linter_run
from revsynth.tools.base.tool import Reader

_SYMBOLS = {"✖": "error", "\N{MULTIPLICATION SIGN}": "error", "⚠": "warning", "‼": "warning"}
_TOTAL = r"^ ?\S? ?(\d+) problems? \(\d+ errors?, \d+ warnings?.*$"


def grouped_reader(name: str, tool: str, heading: str, row: str, unit: Unit) -> Reader:
    """Read ESLint's "stylish" layout and its imitations: a file's name, then one finding a row.

    Several tools' rows look alike, so a group is the tool's only if `heading` matches its file's name
    and `row` its first row. `row` has the groups line, column, severity, message and rule.
    """
    # A message may go on over lines that are no rows, so a group lasts until a blank line.
    group = rf"^(?:{heading})\n(?P<rows>(?=(?:{_unnamed(row)})$).+(?:\n(?!(?:{_unnamed(heading)})$).+)*)"

    def findings(log: str, source: InputSource) -> Iterator[Finding]:
        for found in re.finditer(group, log, re.MULTILINE):
            file = source.locator.file(found["file"])
            for match in re.finditer(rf"^(?:{row})$", found["rows"], re.MULTILINE):
                said = match.groupdict()
                level = as_level(_SYMBOLS.get(said.get("severity") or "", said.get("severity")))
                place = source.locator.place(file, said["line"], said["column"], unit=unit)
                yield Finding(
                    tool, tool, said["message"], level or "medium", tool=tool, rule=said["rule"], **place
                )

    def convert(log: str, source: InputSource) -> list[Run]:
        return linter_run(tool, findings(log, source))

    def leftover(log: str) -> str:
        def other_lines(found: re.Match[str]) -> str:
            return re.sub(rf"^(?:{row})$", "", found["rows"], flags=re.MULTILINE)

        return re.sub(_TOTAL, "", re.sub(group, other_lines, log, flags=re.MULTILINE), flags=re.MULTILINE)

    def detect(log: str) -> bool:
        # Most logs have no such row, and are spared the compiling of the whole pattern.
        has_row = re.search(r"^(?: +\(?\d+[:,]|[A-Z]: *\d+:)", log, re.MULTILINE)
        return bool(has_row and re.search(group, log, re.MULTILINE))

    return Reader(name, "plain", detect, convert, is_silent_when_clean=True, leftover=leftover)


def _unnamed(pattern: str) -> str:
    return "(?:".join(part.partition(">")[2] if at else part for at, part in enumerate(pattern.split("(?P<")))
