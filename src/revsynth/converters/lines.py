"""`file:line:column: message` text, as most compilers and linters can print it."""

import re
from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from revsynth.model import Finding, Run
from revsynth.source.locator import Unit, location_of
from revsynth.system.values import as_position, as_severity
from revsynth.tools.base.catalog import all_tools, tool_behind
from revsynth.tools.base.output import InputSource
from revsynth.tools.base.tool import LogLine, LogStyle

_LINE = re.compile(
    r"(?:vet: )?(?P<file>(?:[A-Za-z]:[\\/])?[^\s:\"`*>|#][^:\"`\t]{0,500})"
    r"(?::cell \d+:\d+:\d+|:(?P<line>\d{1,10})(?::(?P<column>\d{1,10}))?)"
    r":[ \t]+(?:(?P<level>fatal error|error|warning|note|info|style):\s*)?(?P<text>\S.*)"
)
_HOST = re.compile(r"localhost|[\w.-]+\.(?:com|net|io|dev|local|internal)")
_PYTHON_WARNING = re.compile(r"\w+Warning: ")
_LEADING_CODE = re.compile(r"([A-Z]{1,5}\d{1,4}|invalid-syntax):? +(?:\[\*\] )?")
# Several Python linters can put the code in brackets, some with the rule's name after it.
_BRACKETED_CODE = re.compile(r"^\[([A-Z]{1,5}\d{1,4})(\([a-z-]+\), [^\]]{0,200})?\] ")
_TRAILING_CODE = re.compile(r" \[(-?[\w=+./-]{2,80})\]$")
_MOST_NOTES = 100


def detect(content: str) -> bool:
    return any(_matches(content)) or any(_shows(style.clean, content) for style in _styles().values())


def convert(content: str, source: InputSource) -> list[Run]:
    coder = _coder(content, source)
    findings: list[Finding] = []
    for match in _matches(content):
        finding = _finding(match, source, coder)
        # A compiler's note explains the message before it; a note with a code stands alone.
        if match["level"] == "note" and findings and finding.rule is None:
            place = source.locator.place(finding.file, finding.line, finding.column)
            note = filter(None, [location_of(place, finding.description)])
            findings[-1] = replace(findings[-1], related=(*findings[-1].related, *note)[:_MOST_NOTES])
        else:
            findings.append(finding)
    counted = max(style.total(content) for style in _styles().values())
    missing = f"it counts {counted} findings, and {len(findings)} could be read"
    return source.linter_run(findings, missing if counted > len(findings) else None)


def _matches(content: str) -> Iterator[re.Match[str]]:
    for style in _styles().values():
        content = style.flatten(content)
    for match in map(_LINE.match, content.split("\n")):
        if match and _is_finding(match["file"], match["text"], has_column=bool(match["column"])):
            yield match


def _is_finding(path: str, text: str, *, has_column: bool) -> bool:
    """Times (`12:30:01: started`), hosts, warnings and prose (`See a.py:3: it leaks`) have the same shape."""
    if not has_column and (_HOST.fullmatch(path) or _PYTHON_WARNING.match(text)):
        return False
    first_word = path.split(" ")[0]
    is_file_name = bool(re.search(r"\.[A-Za-z]\w*$", path))
    if first_word != path:
        return is_file_name and (has_column or "/" in first_word or "\\" in first_word)
    return is_file_name or not re.search(r"(?<![A-Za-z]{2})\d$", path) or "/" in path


def _as_leading_code(bracketed: re.Match[str]) -> str:
    return f"{bracketed[1]}: " if bracketed[2] else f"{bracketed[1]} "


def _finding(match: re.Match[str], source: InputSource, coder: str) -> Finding:
    """`coder` is the tool behind a message that starts with a code."""
    printed = _BRACKETED_CODE.sub(_as_leading_code, match["text"])
    tool, rule, text = source.tool, None, printed
    if leading := _LEADING_CODE.match(printed):
        tool, rule, text = coder, leading[1], printed[leading.end() :]
    elif trailing := _TRAILING_CODE.search(printed):
        rule, text = trailing[1], printed[: trailing.start()]
    severity, column = as_severity(match["level"]) or "medium", match["column"]
    line = LogLine(tool, rule, text, severity, as_position(column), printed, column)
    line = next(filter(None, (style.claim(line) for style in _styles().values())), line)
    place = source.locator.place(
        source.locator.file(match["file"]), match["line"], line.column, unit=_unit(line)
    )
    return Finding(source.stem, line.tool, line.text, line.severity, tool=line.tool, rule=line.rule, **place)


def _coder(content: str, source: InputSource) -> str:
    signed = (
        name
        for name, style in _styles().items()
        if style.signature and (name == source.tool or _shows(style.signature, content))
    )
    likely = (name for name, style in _styles().items() if _shows(style.codes, content))
    return next(signed, None) or next(likely, source.tool)


def _unit(line: LogLine) -> Unit:
    """Most tools count bytes."""
    tool = tool_behind(line.tool)
    return tool.log_style.column_unit(line.rule or "") if tool and tool.log_style else "utf-8"


def _shows(pattern: str | None, content: str) -> bool:
    return bool(pattern and re.search(pattern, content, re.MULTILINE))


@cache
def _styles() -> dict[str, LogStyle]:
    return {tool.name: tool.log_style for tool in all_tools() if tool.log_style}
