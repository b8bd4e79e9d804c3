"""Recognise an issue from an earlier review, after its line has moved or a model has reworded it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from hashlib import blake2b

from msgspec import Struct

from revsynth.model import Issue
from revsynth.source.edits import code_of

LinesOf = Callable[[str], Sequence[str]]

_LONGEST_DESCRIPTION = 300
_SEARCHED_LINES = 200
_MOST_LOOKALIKES = 200


class Memo(Struct, frozen=True, omit_defaults=True, rename="camel"):
    """What is kept of an issue. Code is only kept as digests, since it may hold a secret."""

    fingerprint: str
    file: str | None = None
    topic: str = ""
    description: str = ""
    # Of each member's line.
    code: tuple[str, ...] = ()
    # Of the enclosing, the previous and the next line, to choose between equal lines.
    context: tuple[str, ...] = ()
    # The file had an equal line, so the code alone does not say which is meant.
    has_twin: bool = False
    by_model: bool = False


class Memory:
    """Makes and recognises memos for the sources as they are now."""

    def __init__(self, lines_of: LinesOf) -> None:
        self._lines_of = lines_of
        self._numbers: dict[str, dict[str, list[int]]] = {}

    def memo(self, issue: Issue) -> Memo:
        return Memo(
            issue.fingerprint,
            issue.file,
            issue.topic,
            " ".join(issue.description.split())[:_LONGEST_DESCRIPTION],
            _code_digests(issue),
            self._context(issue),
            has_twin=len(self._lines_like(issue)) > 1,
            by_model=all(member.tool is None for member in issue.members),
        )

    def recognise(self, issues: Sequence[Issue], memos: Sequence[Memo]) -> dict[str, int]:
        """Fingerprint to index in `memos`. One memo stands for one issue, so a new lookalike stays new."""
        files = {memo.file for memo in memos}
        index: dict[object, list[int]] = defaultdict(list)
        for number, memo in enumerate(memos):
            for key in _keys(memo.fingerprint, memo.file, memo.code):
                index[key].append(number)
        matches = []
        for issue in issues:
            if issue.file in files:
                keys = _keys(issue.fingerprint, issue.file, _code_digests(issue))
                numbers = {number for key in keys for number in index.get(key, ())[:_MOST_LOOKALIKES]}
                context = self._context(issue) if numbers else ()
                matches += [
                    (fit, issue.fingerprint, n) for n in numbers if (fit := _fit(issue, context, memos[n]))
                ]
        found: dict[str, int] = {}
        used = set()
        for _, fingerprint, number in sorted(matches, reverse=True):
            if fingerprint not in found and number not in used:
                found[fingerprint] = number
                used.add(number)
        return found

    def _lines_like(self, issue: Issue) -> list[int]:
        """The numbers of the lines that read as the issue's did."""
        file, code = issue.file, issue.anchor.code
        if file is None or code is None:
            return []
        if file not in self._numbers:
            self._numbers[file] = defaultdict(list)
            for number, text in enumerate(self._lines_of(file), 1):
                self._numbers[file][code_of(text)].append(number)
        return self._numbers[file][code]

    def _context(self, issue: Issue) -> tuple[str, ...]:
        numbers, reported = self._lines_like(issue), issue.anchor.line or 0
        if not numbers:
            return ()
        # The file may have been edited since the review.
        at = bisect_left(numbers, reported)
        line = min(numbers[max(0, at - 1) : at + 1], key=lambda number: abs(number - reported))
        lines = self._lines_of(issue.file or "")
        above = [
            text for text in reversed(lines[max(0, line - 1 - _SEARCHED_LINES) : line - 1]) if text.strip()
        ]
        below = (text for text in lines[line : line + _SEARCHED_LINES] if text.strip())
        enclosing = (text for text in above if _indent(text) < _indent(lines[line - 1]) and "(" in text)
        return tuple(_digest(next(texts, "")) for texts in (enclosing, iter(above), below))


def _keys(fingerprint: str, file: str | None, code: tuple[str, ...]) -> list[object]:
    return [fingerprint, *((file, digest) for digest in code or [""])]


def _fit(issue: Issue, context: tuple[str, ...], memo: Memo) -> tuple[int, float, bool] | None:
    """How well the issue fits the memo, to choose between several; None if it is another issue."""
    agreements = sum(ours == theirs for ours, theirs in zip(context, memo.context, strict=False))
    if memo.has_twin and context and not agreements:
        return None
    is_same_print = issue.fingerprint == memo.fingerprint
    is_same_text = " ".join(issue.description.split()).startswith(memo.description)
    has_same_topic = bool(issue.topic) and issue.topic == memo.topic
    if has_same_topic and (memo.code or is_same_print):
        return agreements, float(is_same_text), is_same_print
    if not memo.by_model and issue.anchor.tool:
        return None
    from revsynth.matching.similarity import THRESHOLD, profile_of, similarity

    likeness = (
        1.0 if is_same_text else similarity(profile_of(issue.description), profile_of(memo.description))
    )
    # The same code is evidence too, so the words need to be less alike than in a merge.
    enough = THRESHOLD / 2 if memo.code else THRESHOLD
    return (agreements, likeness, is_same_print) if likeness >= enough else None


def _code_digests(issue: Issue) -> tuple[str, ...]:
    return tuple(sorted({_digest(member.code) for member in issue.members if member.code}))


def _digest(code: str) -> str:
    return blake2b("".join(code.split()).encode(), digest_size=4).hexdigest()


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
