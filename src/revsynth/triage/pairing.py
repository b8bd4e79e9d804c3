"""Pair linters' findings whose rules mean the same, one to one."""

from collections import defaultdict

from revsynth.model import Finding
from revsynth.rules.book import RuleBook


def pair(findings: list[Finding], book: RuleBook, window: int) -> list[list[Finding]]:
    """Partition one file's distinct linter findings, which come sorted by line.

    No group has two findings of one linter, or findings more than `window` lines apart.
    """
    groups: list[list[Finding]] = []
    by_place: dict[object, list[list[Finding]]] = defaultdict(list)
    taken: dict[object, int] = defaultdict(int)
    for finding in findings:
        rule = book.rule_of(finding)
        place = (rule.kind if rule else finding.description, finding.line)
        turn = taken[place, finding.tool]
        taken[place, finding.tool] += 1
        if turn == len(by_place[place]):
            groups.append([])
            by_place[place].append(groups[-1])
        by_place[place][turn].append(finding)
    return groups


def why_paired(one: Finding, other: Finding, book: RuleBook) -> str | None:
    """What makes two linters' findings the same fault; None if their rules and texts do not say so."""
    if not one.tool or not other.tool or one.tool == other.tool:
        return None
    rule, other_rule = book.rule_of(one), book.rule_of(other)
    if rule and other_rule and rule.kind == other_rule.kind:
        return "equivalent rules"
    return "the same message" if one.description == other.description else None
