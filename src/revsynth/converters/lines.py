"""`file:line:column: message` text, as flake8, gcc, go vet and many others print it."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from revsynth.converters.source import Source, linter_run
from revsynth.edits import split_lines
from revsynth.locator import location_of
from revsynth.model import Finding, Run
from revsynth.values import as_position, as_severity

_LINE = re.compile(
    r"(?:vet: )?(?P<file>(?:[A-Za-z]:[\\/])?[^\s:\"`*>|#][^:\"`\t]{0,500})"
    r":(?P<line>\d{1,10})(?::(?P<column>\d{1,10}))?"
    r":[ \t]+(?:(?P<level>fatal error|error|warning|note|info|style):\s*)?(?P<text>\S.*)"
)
_LEADING_CODE = re.compile(r"([A-Z]{1,5}\d{1,4}):? +(?:\[\*\] )?")
_TRAILING_CODE = re.compile(r" \[(-?[\w=+./-]{2,80})\]$")
_PYLINT = re.compile(r"[CRWEFI]\d{4}: .* \([a-z-]+\)$")
_PYLINT_CLEAN = re.compile(r"^Your code has been rated at 10\.00/10", re.MULTILINE)
_RUFF_CLEAN = re.compile(r"^All checks passed!\s*$", re.MULTILINE)
# ruff's default format gives the place on the line after the message.
_PLACE_BELOW = re.compile(
    r"^([A-Z]{1,5}\d{1,4} .*?|invalid-syntax: .*?)\r?\n +--> (.+:\d+:\d+)\r?$", re.MULTILINE
)
_CRASH = re.compile(r"^Traceback \(most recent call last\):", re.MULTILINE)


def detect(content: str) -> bool:
    return any(_matches(content)) or bool(_RUFF_CLEAN.search(content) or _PYLINT_CLEAN.search(content))


def convert(content: str, source: Source) -> list[Run]:
    findings: list[Finding] = []
    for match in _matches(content):
        finding = _finding(match, source)
        # A compiler's note explains the message before it; ShellCheck's has a code and stands alone.
        if match["level"] == "note" and findings and finding.rule is None:
            place = source.locator.place(finding.file, finding.line, finding.column)
            note = filter(None, [location_of(place, finding.description)])
            findings[-1] = replace(findings[-1], related=(*findings[-1].related[:100], *note))
        else:
            findings.append(finding)
    return linter_run(source.stem, findings, "the tool crashed" if _CRASH.search(content) else None)


def _matches(content: str) -> Iterator[re.Match[str]]:
    for line in split_lines(_PLACE_BELOW.sub(r"\2: \1", content)):
        match = _LINE.match(line.rstrip())
        if match and _is_path(match["file"], has_column=bool(match["column"])):
            yield match


def _is_path(text: str, *, has_column: bool) -> bool:
    """Times in logs (`12:30:01: started`) and prose (`See a.py:3: it leaks`) have the same shape."""
    first_word = text.split(" ")[0]
    is_file_name = bool(re.search(r"\.[A-Za-z]\w*$", text))
    if first_word != text:
        return is_file_name and (has_column or "/" in first_word or "\\" in first_word)
    return is_file_name or not re.search(r"(?<![A-Za-z]{2})\d$", text) or "/" in text


def _finding(match: re.Match[str], source: Source) -> Finding:
    text, rule, tool = match["text"], None, source.stem.lower()
    column = as_position(match["column"])
    if leading := _LEADING_CODE.match(text):
        if _PYLINT.match(text):
            tool, column = "pylint", as_position(match["column"], first=0)
        elif "ruff" in tool:
            tool = "ruff"
        elif "flake8" in tool or re.fullmatch(r"[EWF]\d{3}|C90\d", leading[1]):
            tool = "flake8"
        rule, text = leading[1], text[leading.end() :]
    elif trailing := _TRAILING_CODE.search(text):
        rule, text = trailing[1], text[: trailing.start()]
        tool = "shellcheck" if re.fullmatch(r"SC\d{4}", rule) else tool
    return Finding(
        source.stem,
        source.stem.lower(),
        text,
        as_severity(match["level"]) or "medium",
        tool=tool,
        rule=rule,
        **source.locator.place(source.locator.file(match["file"]), match["line"], column),
    )
