"""`file:line:column: message` text, as flake8, gcc, go vet and many others print it."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from revsynth.converters.source import Source
from revsynth.locator import Unit, location_of
from revsynth.model import Finding, Run, Severity
from revsynth.values import as_position, as_severity

_LINE = re.compile(
    r"(?:vet: )?(?P<file>(?:[A-Za-z]:[\\/])?[^\s:\"`*>|#][^:\"`\t]{0,500})"
    r"(?::cell \d+:\d+:\d+|:(?P<line>\d{1,10})(?::(?P<column>\d{1,10}))?)"
    r":[ \t]+(?:(?P<level>fatal error|error|warning|note|info|style):\s*)?(?P<text>\S.*)"
)
_HOST = re.compile(r"localhost|[\w.-]+\.(?:com|net|io|dev|local|internal)")
_PYTHON_WARNING = re.compile(r"\w+Warning: ")
_LEADING_CODE = re.compile(r"([A-Z]{1,5}\d{1,4}|invalid-syntax):? +(?:\[\*\] )?")
# The "pylint" style of ruff and flake8, and pylint's "parseable".
_BRACKETED_CODE = re.compile(r"^\[([A-Z]{1,5}\d{1,4})(\([a-z-]+\), [^\]]{0,200})?\] ")
_TRAILING_CODE = re.compile(r" \[(-?[\w=+./-]{2,80})\]$")
_PYLINT = re.compile(r"[CRWEFI]\d{4}: ")
_PYLINT_SYMBOL = re.compile(r" \([a-z-]+\)$")
_PYLINT_SEVERITIES: dict[str, Severity] = {"F": "high", "E": "high", "W": "medium"}
_FLAKE8 = re.compile(r":\d+: \[?(?:[EWF]\d{3}|C90\d)\]? ")
_RUFF_TOTAL = re.compile(r"^Found (\d{1,9}) errors?(?: \(\d+ fixed, (\d{1,9}) remaining\))?\.", re.MULTILINE)
_CLEAN = re.compile(
    r"^(?:All checks passed!|Found \d+ errors? \(\d+ fixed, 0 remaining\)"
    r"|Your code has been rated at 10\.00/10)",
    re.MULTILINE,
)
# ruff's default format gives the place on the line after the message.
_PLACE_BELOW = re.compile(r"^((?:[A-Z]{1,5}\d{1,4}|invalid-syntax:) .*)\n +--> (.+)", re.MULTILINE)
_MOST_NOTES = 100


def detect(content: str) -> bool:
    return any(_matches(content)) or bool(_CLEAN.search(content))


def convert(content: str, source: Source) -> list[Run]:
    total = _RUFF_TOTAL.search(content)
    is_ruff = total or source.tool == "ruff" or "[*] " in content
    coder = "ruff" if is_ruff else "flake8" if _FLAKE8.search(content) else source.tool
    findings: list[Finding] = []
    for match in _matches(content):
        finding = _finding(match, source, coder)
        # A compiler's note explains the message before it; ShellCheck's has a code and stands alone.
        if match["level"] == "note" and findings and finding.rule is None:
            place = source.locator.place(finding.file, finding.line, finding.column)
            note = filter(None, [location_of(place, finding.description)])
            findings[-1] = replace(findings[-1], related=(*findings[-1].related, *note)[:_MOST_NOTES])
        else:
            findings.append(finding)
    counted = int(total[2] or total[1]) if total else 0
    missing = f"it counts {counted} findings, and {len(findings)} could be read"
    return source.linter_run(findings, missing if counted > len(findings) else None)


def _matches(content: str) -> Iterator[re.Match[str]]:
    for match in map(_LINE.match, _PLACE_BELOW.sub(r"\2: \1", content).split("\n")):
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


def _finding(match: re.Match[str], source: Source, coder: str) -> Finding:
    """`coder` is the tool behind a message that starts with a code."""
    text, rule, tool = _BRACKETED_CODE.sub(_as_leading_code, match["text"]), None, source.tool
    column, severity = as_position(match["column"]), as_severity(match["level"]) or "medium"
    if leading := _LEADING_CODE.match(text):
        rule, tool = leading[1], coder
        if _PYLINT.match(text):
            tool, column = "pylint", as_position(match["column"], first=0)
            text, severity = _PYLINT_SYMBOL.sub("", text), _PYLINT_SEVERITIES.get(rule[0], "low")
        text = text[leading.end() :]
    elif trailing := _TRAILING_CODE.search(text):
        rule, text = trailing[1], text[: trailing.start()]
        tool = "shellcheck" if re.fullmatch(r"SC\d{4}", rule) else tool
    file, unit = source.locator.file(match["file"]), _unit(tool, rule or "")
    place = source.locator.place(file, match["line"], column, unit=unit)
    return Finding(source.stem, tool, text, severity, tool=tool, rule=rule, **place)


def _as_leading_code(bracketed: re.Match[str]) -> str:
    return f"{bracketed[1]}: " if bracketed[2] else f"{bracketed[1]} "


def _unit(tool: str, rule: str) -> Unit:
    """Most tools count bytes. Within flake8, pyflakes does and pycodestyle does not."""
    if tool in ("ruff", "shellcheck") or (tool == "flake8" and rule.startswith(("E", "W"))):
        return "code points"
    return "screen" if "gcc" in tool or "g++" in tool else "utf-8"
