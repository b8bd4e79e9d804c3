"""Work out where a file's lines went when it changed. Lines count from 1."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import Levenshtein

from revsynth.source.edits import code_of

_COMMENT_START = re.compile(r"\s(?:#|//|--|/\*|<!--)")
# What a source file holds that is not UTF-8 is read as this mark, where an editor has the letters.
_UNREAD = "\ufffd"
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
# Shorter code, such as `pass`, may well have been written anew. It is only recognised near its old place.
_DISTINCTIVE_LENGTH = 10
_NEAR = 3


@dataclass(frozen=True)
class Alignment:
    """A line survives being moved, respaced or given a comment, but no other change."""

    # None if only some of its lines are known.
    old: Sequence[str] | None
    new: Sequence[str]
    # The old number of each surviving line, to its new one.
    survivors: Mapping[int, int]

    @cached_property
    def _landmarks(self) -> list[int]:
        return sorted(self.survivors)

    def estimate(self, line: int) -> int:
        """Where a line is, or would be had it moved with the survivor before it (else after it)."""
        if line in self.survivors or not self.survivors:
            return self.survivors.get(line, line)
        landmark = self._landmarks[max(bisect_left(self._landmarks, line) - 1, 0)]
        return max(line + self.survivors[landmark] - landmark, 1)


def by_diff(old: Sequence[str], new: Sequence[str]) -> Alignment:
    same: dict[int, int] = {}
    lost: list[int] = []
    fresh: list[int] = []
    for kind, old_start, old_end, new_start, new_end in Levenshtein.opcodes(old, new).as_list():
        before, after = range(old_start + 1, old_end + 1), range(new_start + 1, new_end + 1)
        if kind == "equal":
            same.update(zip(before, after, strict=True))
        else:
            lost += before
            fresh += after
    codes = {line: old[line - 1] for line in lost}
    return _completed(Alignment(old, new, same), codes, fresh)


def by_code(codes: Mapping[int, str], new: Sequence[str]) -> Alignment:
    """For when the old text is lost, but for the `codes` on some of its lines."""
    return _completed(Alignment(None, new, {}), codes, range(1, len(new) + 1))


def _completed(known: Alignment, codes: Mapping[int, str], free: Iterable[int]) -> Alignment:
    """Look for `codes` on the `free` lines: first the sure ones, which then guide the rest."""
    wanted: dict[str, list[int]] = defaultdict(list)
    for line, code in sorted(codes.items()):
        if key := _key(_blurred(code) if _UNREAD in code else code):
            wanted[key].append(line)
    if not wanted:
        return known
    offered = _lines_by_key(known.new, free, wanted)
    found, doubtful = dict(known.survivors), {}
    for key, places in offered.items():
        may_roam = known.old is None or len(key) >= _DISTINCTIVE_LENGTH
        if may_roam and len(places) == len(wanted[key]):
            found.update(zip(wanted[key], places, strict=True))
        else:
            doubtful[key] = len(known.new) + max(wanted[key]) if may_roam else _NEAR
    guide = Alignment(known.old, known.new, dict(found))
    for key, reach in doubtful.items():
        found |= _nearest({line: guide.estimate(line) for line in wanted[key]}, offered[key], reach)
    return Alignment(known.old, known.new, found)


def _lines_by_key(
    lines: Sequence[str], free: Iterable[int], keys: Mapping[str, object]
) -> dict[str, list[int]]:
    offered = defaultdict(list)
    for number in free:
        code = code_of(lines[number - 1])
        readings = [code, *(code[: comment.start()] for comment in _COMMENT_START.finditer(code))]
        if not code.isascii():
            readings += [_blurred(reading) for reading in readings]
        if key := next((key for key in map(_key, readings) if key in keys), None):
            offered[key].append(number)
    return offered


def _nearest(expected: Mapping[int, int], places: list[int], reach: int) -> dict[int, int]:
    """Share out sorted `places` among lookalike lines. The line that fits best chooses first."""

    def choice(line: int) -> tuple[int, int]:
        after = bisect_left(places, expected[line])
        around = range(max(after - 1, 0), min(after + 1, len(places)))
        return min((abs(places[index] - expected[line]), index) for index in around)

    found = {}
    for line in sorted(expected, key=choice):
        if places and (best := choice(line))[0] <= reach:
            found[line] = places.pop(best[1])
    return found


def _blurred(code: str) -> str:
    return _NOT_ASCII.sub(_UNREAD, code)


def _key(line: str) -> str:
    return "".join(code_of(line).split())
