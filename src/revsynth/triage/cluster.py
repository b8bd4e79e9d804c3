"""Decide which findings of one file are the same issue."""

import re
from collections.abc import Iterator

import msgspec

from revsynth.model import WEIGHTS, Finding
from revsynth.rules.book import RuleBook
from revsynth.triage.pairing import pair

Group = list[Finding]

_COUNTER = re.compile(
    r"(?:f|c|i|r|id|no|num|number|item|issue|finding|comment|note|problem|result|review|bug)?[-_#.: ]*\d+\.?",
    re.IGNORECASE,
)


def cluster(findings: list[Finding], book: RuleBook, window: int) -> list[Group]:
    """Partition the findings of one file, or those of no file. Their order has no effect."""
    repeats: dict[object, Group] = {}
    for finding in findings:
        repeats.setdefault(repeat_key(finding), []).append(finding)
    # The most confident of each set of repeats stands for the rest.
    distinct = [
        group[0] if len(group) == 1 else min(group, key=most_confident_first) for group in repeats.values()
    ]
    groups: list[Group] = []
    for neighbours in _neighbourhoods(sorted(distinct, key=lambda finding: finding.line or 0), window):
        groups += [neighbours] if len(neighbours) == 1 else _match(neighbours, book, window)
    if len(distinct) == len(findings):
        return groups
    return [[repeat for finding in group for repeat in repeats[repeat_key(finding)]] for group in groups]


def most_confident_first(finding: Finding) -> tuple[float, int, bytes]:
    return -finding.confidence, -WEIGHTS[finding.severity], msgspec.json.encode(finding)


def repeat_key(f: Finding) -> tuple[object, ...]:
    """Equal for findings that are the same beyond doubt. A counter is no id: every reviewer starts at 1."""
    if f.id and not _COUNTER.fullmatch(f.id):
        return f.engine, f.id
    return f.tool or f.engine, f.rule, f.line, f.column, f.end_line, f.end_column, f.title, f.description


def _neighbourhoods(findings: list[Finding], window: int) -> Iterator[Group]:
    """Split where no finding reaches the next. Those without a line are a neighbourhood of their own."""
    neighbours: Group = []
    reach = 0
    for finding in findings:
        if neighbours and (finding.line or 0) > reach:
            yield neighbours
            neighbours = []
        neighbours.append(finding)
        if finding.line:
            reach = max(reach, (finding.end_line or finding.line) + window)
    if neighbours:
        yield neighbours


def _match(neighbours: Group, book: RuleBook, window: int) -> list[Group]:
    """Rules decide between the linters that revsynth knows; text decides the rest."""
    tools = {finding.tool for finding in neighbours}
    neighbours.sort(key=lambda finding: (finding.line or 0, msgspec.json.encode(finding)))
    if None in tools:
        groups = pair([finding for finding in neighbours if finding.tool], book, window)
        groups += [[finding] for finding in neighbours if not finding.tool]
    elif len(tools) == 1:
        return [[finding] for finding in neighbours]
    else:
        groups = pair(neighbours, book, window)
    if len(groups) == 1 or all(map(book.rule_of, neighbours)):
        return groups
    from revsynth.triage.linkage import link

    return link(sorted(groups, key=lambda group: group[0].line or 0), book, window)
