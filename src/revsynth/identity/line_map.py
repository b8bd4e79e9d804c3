"""Work out where a file's lines went when it changed. Lines count from 1."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import Levenshtein

# A diff takes time with the product of its sides' lengths. Past this, only the matchers follow the middle.
_MOST_WORK = 10**9


@dataclass(frozen=True)
class LineMap:
    # This is None if the old text is lost.
    old: Sequence[str] | None
    new: Sequence[str]
    # This maps the old number of each surviving line to its new one.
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


def unchanged_lines(old: Sequence[str], new: Sequence[str]) -> LineMap:
    """The lines that a diff leaves alone."""
    shortest = min(len(old), len(new))
    head = next((index for index in range(shortest) if old[index] != new[index]), shortest)
    tail = next((index for index in range(shortest - head) if old[~index] != new[~index]), shortest - head)
    blocks = [(0, 0, head), (len(old) - tail, len(new) - tail, tail)]
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(before) * len(after) <= _MOST_WORK:
        edits = Levenshtein.editops(before, after)
        blocks += [(head + each.a, head + each.b, each.size) for each in edits.as_matching_blocks()]
    same: dict[int, int] = {}
    for start, new_start, size in blocks:
        same.update(
            zip(range(start + 1, start + size + 1), range(new_start + 1, new_start + size + 1), strict=True)
        )
    return LineMap(old, new, same)
