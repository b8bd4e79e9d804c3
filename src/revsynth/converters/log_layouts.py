"""Split a log into messages that have a place, in the tools' own layouts or in those that many share."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from revsynth.tools.base.layouts import FILE, LINE_AND_COLUMN, POSITION_IN_BRACKETS
from revsynth.tools.base.tool import LogStyle

_LEVEL = r"(?i:fatal error|fatal|error|warning|warn|note|info|style|remark|hint)"
_CODE = r"[A-Z]{1,8}\d{2,5}"
_USUAL = re.compile(
    r"(?:vet: )?(?P<file>(?:[A-Za-z]:[\\/])?[^\s:\"`*>|#][^:\"`\t]{0,500})"
    r"(?::cell \d+:\d+:\d+|:(?P<line>\d{1,10})(?::(?P<column>\d{1,10}))?):[ \t]+"
    rf"(?:[\[(]?(?P<severity>{_LEVEL}|[EWF](?=: )|\*\*\*)"
    # Only punctuation or capitals tell a level from the first word of a sentence.
    rf"(?:[\])]:? +|(?:[ \[](?P<rule>{_CODE}|(?<=\[)[\w:./-]+)\]?)?:\s*|(?<=[A-Z*]{{3}}) +(?:- )?))?"
    r"(?P<message>\S.*)"
)
# The usual layout is tried after these, whose level it would take for a part of the path, and before `_OTHERS`.
_LEVEL_FIRST = (
    rf"\[?(?P<severity>{_LEVEL})[\]:] +{FILE}:{LINE_AND_COLUMN}:? +(?P<message>\S.*)",
    rf"(?P<severity>{_LEVEL})(?:\[(?P<rule>[^\]\n]+)\])?: (?P<message>.+)\n"
    rf" *(?:-->|\u250c\u2500) {FILE}:{LINE_AND_COLUMN}$",
    r"::(?P<severity>error|warning|notice) (?=(?:[^\n]*?,)?file=(?P<file>[^,\n]+?)(?:,|::))"
    r"(?=(?:[^\n]*?,)?line=(?P<line>\d+))?(?=(?:[^\n]*?,)?col=(?P<column>\d+))?[^\n]*?::(?P<message>.+)",
)
_OTHERS = (
    rf" *{FILE}{POSITION_IN_BRACKETS} ?: (?P<severity>{_LEVEL})(?: #?(?P<rule>[\w-]+))? ?: (?P<message>.+)",
    rf" *{FILE}:{LINE_AND_COLUMN}(?: -)? (?={_LEVEL}\b|{_CODE}\b)(?:(?P<severity>{_LEVEL}):? +)?"
    rf"(?:(?P<rule>{_CODE})(?:/[\w/-]+)?:? +)?(?P<message>.+)",
)
_HOST = re.compile(r"localhost|[\w.-]+\.(?:com|net|io|dev|local|internal)")
_PYTHON_WARNING = re.compile(r"\w+Warning: ")


class Message(NamedTuple):
    # This is the tool whose layout it has, or None for a shared layout.
    tool: str | None
    groups: dict[str, str | None]


def split_log(log: str, styles: Mapping[str, LogStyle]) -> Iterator[Message | str]:
    """Each message, and each other line but the tools' chatter. Of two layouts that match, the first wins."""
    own = [(name, layout) for name, style in styles.items() for layout in style.layouts]
    early = _matches_by_offset(log, [*own, *((None, layout) for layout in _LEVEL_FIRST)])
    late = _matches_by_offset(log, [(None, layout) for layout in _OTHERS])
    chatter = {
        match.start()
        for style in styles.values()
        if style.chatter
        for match in _at_line_starts(style.chatter, log)
    }
    offset = taken = 0
    for row in log.split("\n"):
        start, offset = offset, offset + len(row) + 1
        if start < taken or not row or (start in chatter and start not in early):
            continue
        if start not in early and (usual := _USUAL.match(row)) and _is_finding(usual):
            yield Message(None, usual.groupdict())
        elif found := early.get(start) or late.get(start):
            taken = found[1].end()
            yield Message(found[0], found[1].groupdict())
        else:
            yield row


def _matches_by_offset(
    log: str, layouts: list[tuple[str | None, str]]
) -> dict[int, tuple[str | None, re.Match[str]]]:
    return {
        match.start(): (tool, match)
        for tool, layout in reversed(layouts)
        for match in _at_line_starts(layout, log)
    }


def _at_line_starts(pattern: str, log: str) -> Iterator[re.Match[str]]:
    return re.finditer(f"^(?:{pattern})", log, re.MULTILINE)


def _is_finding(match: re.Match[str]) -> bool:
    """Times (`12:30:01: started`), hosts, warnings and prose (`See a.py:3: it leaks`) have the same shape."""
    path, has_column = match["file"], bool(match["column"])
    if not has_column and (_HOST.fullmatch(path) or _PYTHON_WARNING.match(match["message"])):
        return False
    first_word = path.split(" ")[0]
    is_file_name = bool(re.search(r"\.[A-Za-z]\w*$", path))
    if first_word != path:
        return is_file_name and (has_column or "/" in first_word or "\\" in first_word)
    return is_file_name or not re.search(r"(?<![A-Za-z]{2})\d$", path) or "/" in path
