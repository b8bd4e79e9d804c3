"""Choose the pairs that are worth comparing, so that thousands of findings on one line take linear time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

_MOST_NEIGHBOURS = 100
_RAREST_TERMS = 6
_NEIGHBOURS_PER_TERM = 3


def candidate_pairs(ends: Sequence[int], terms_of: Callable[[int], Iterable[str]]) -> set[tuple[int, int]]:
    """Item i is in range of the later items before `ends[i]`. In a crowd it meets only a few of them."""
    pairs: set[tuple[int, int]] = set()
    crowd: list[int] = []
    for i, end in enumerate(ends):
        crowd_end = crowd[-1] + 1 if crowd else 0
        if end - i > _MOST_NEIGHBOURS:
            crowd += range(max(i, crowd_end), end)
        else:
            pairs.update((i, j) for j in range(max(i + 1, crowd_end), end))
    return pairs | _sharing_rare_terms({i: terms_of(i) for i in crowd})


def _sharing_rare_terms(terms: dict[int, Iterable[str]]) -> set[tuple[int, int]]:
    counts = Counter(term for each in terms.values() for term in each)
    holders: dict[str, list[int]] = defaultdict(list)
    pairs: set[tuple[int, int]] = set()
    for j, each in terms.items():
        shared = sorted((counts[term], term) for term in each if counts[term] > 1)
        for _, term in shared[:_RAREST_TERMS]:
            pairs.update((i, j) for i in holders[term][-_NEIGHBOURS_PER_TERM:])
            holders[term].append(j)
    return pairs
