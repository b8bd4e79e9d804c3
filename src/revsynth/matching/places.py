"""Which groups may join, going by where they are and by who reported them."""

from bisect import bisect_right
from collections.abc import Sequence

from revsynth.model import Finding
from revsynth.tools.rules.book import RuleBook

# In a large group, only this many comments of one bot are checked against that bot's others.
_MOST_COMMENTS = 12


class _Linters:
    """A linter's results are separate issues, and only their rules may join two that revsynth knows."""

    def __init__(self, groups: list[list[Finding]], book: RuleBook) -> None:
        self._tools = [{member.tool for member in group if member.tool} for group in groups]
        self._has_known_rule = [any(map(book.rule_of, group)) for group in groups]

    def clash(self, one: int, other: int) -> bool:
        are_both_known = self._has_known_rule[one] and self._has_known_rule[other]
        return are_both_known or not self._tools[one].isdisjoint(self._tools[other])

    def join(self, one: int, other: int) -> None:
        self._tools[one] |= self._tools[other]
        self._has_known_rule[one] |= self._has_known_rule[other]


class Nearby:
    """Groups of one file, sorted by line, that join if every member is in range of every other.

    Either all of them have lines or none has.
    """

    def __init__(self, groups: list[list[Finding]], book: RuleBook, window: int) -> None:
        self._window = window
        self._linters = _Linters(groups, book)
        self._starts = [group[0].line or 0 for group in groups]
        # For each engine this has the last first line and the first last line, which all its members cover.
        self._spans: list[dict[str, tuple[int, int]]] = [{} for _ in groups]
        for number, group in enumerate(groups):
            for member in group:
                self._narrow(number, member.engine, member.line or 0, member.end_line or member.line or 0)

    def ends(self) -> Sequence[int]:
        lasts = (min(last for _, last in spans.values()) for spans in self._spans)
        return [bisect_right(self._starts, last + self._window) for last in lasts]

    def distance(self, one: int, other: int) -> int | None:
        if self._linters.clash(one, other):
            return None
        widest = 0
        for engine, (first, last) in self._spans[one].items():
            for their_engine, (their_first, their_last) in self._spans[other].items():
                gap = max(first - their_last, their_first - last)
                if gap > (0 if engine == their_engine else self._window):
                    return None
                widest = max(widest, gap)
        return widest

    def join(self, one: int, other: int) -> None:
        self._linters.join(one, other)
        for engine, span in self._spans[other].items():
            self._narrow(one, engine, *span)

    def _narrow(self, group: int, engine: str, first: int, last: int) -> None:
        known_first, known_last = self._spans[group].get(engine, (first, last))
        self._spans[group][engine] = (max(first, known_first), min(last, known_last))


class Anywhere:
    """Groups with bots' comments, which may join wherever in a change they were posted."""

    def __init__(self, groups: list[list[Finding]], book: RuleBook) -> None:
        self._linters = _Linters(groups, book)
        self._files = [{member.file for member in group} - {None} for group in groups]
        self._by_engine: list[dict[str, list[Finding]]] = [{} for _ in groups]
        for number, group in enumerate(groups):
            for member in group:
                self._add(number, member.engine, [member])

    def ends(self) -> Sequence[int]:
        return [len(self._files)] * len(self._files)

    def distance(self, one: int, other: int) -> int | None:
        ours, theirs = self._by_engine[one], self._by_engine[other]
        own_pairs = (
            (a, b) for engine in ours.keys() & theirs.keys() for a in ours[engine] for b in theirs[engine]
        )
        if self._linters.clash(one, other) or not all(_may_repeat(a, b) for a, b in own_pairs):
            return None
        return int(self._files[one].isdisjoint(self._files[other]))

    def join(self, one: int, other: int) -> None:
        self._linters.join(one, other)
        self._files[one] |= self._files[other]
        for engine, members in self._by_engine[other].items():
            self._add(one, engine, members)

    def _add(self, group: int, engine: str, members: list[Finding]) -> None:
        known = self._by_engine[group].get(engine, [])
        self._by_engine[group][engine] = (known + members)[:_MOST_COMMENTS]


def _may_repeat(one: Finding, other: Finding) -> bool:
    """A bot that comments on two places has seen two faults, unless its summary or a later review repeats one."""
    if one.file != other.file:
        return one.file is None or other.file is None
    if (
        one.line is None
        or other.line is None
        or (one.title or one.description) == (other.title or other.description)
    ):
        return True
    return one.line <= (other.end_line or other.line) and other.line <= (one.end_line or one.line)
