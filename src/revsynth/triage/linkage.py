"""Join neighbouring groups whose texts say the same, without chaining."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product

from revsynth.model import Finding
from revsynth.rules.book import RuleBook
from revsynth.triage.similarity import THRESHOLD, Profile, profile, similarity

# These bound the work for each finding, so that thousands on one line take linear time.
_MOST_NEIGHBOURS = 120
_RAREST_TERMS = 3
_NEIGHBOURS_PER_TERM = 4
_MOST_SAMPLES = 12


def link(groups: list[list[Finding]], book: RuleBook, window: int) -> list[list[Finding]]:
    """Average linkage over groups that come sorted by line. Either all have lines or none has."""
    clusters = [_Cluster(group, book) for group in groups]
    owner = list(range(len(clusters)))
    scored = ((clusters[i].affinity(clusters[j], window), i, j) for i, j in _candidates(clusters, window))
    for _, i, j in sorted((-score, i, j) for score, i, j in scored if score >= THRESHOLD):
        first, second = sorted((_find(owner, i), _find(owner, j)))
        if first != second and clusters[first].affinity(clusters[second], window) >= THRESHOLD:
            clusters[first].absorb(clusters[second])
            owner[second] = first
    return [cluster.members for i, cluster in enumerate(clusters) if owner[i] == i]


class _Cluster:
    def __init__(self, members: list[Finding], book: RuleBook) -> None:
        self.members = list(members)
        self.linters = {member.tool for member in members if member.tool}
        self.has_known_rule = any(book.rule_of(member) for member in members)
        self.samples = [profile(member, book) for member in members[:_MOST_SAMPLES]]
        # For each engine, the last first line and the first last line: what all its members cover.
        self.spans: dict[str, tuple[int, int]] = {}
        for member in members:
            self._narrow(member.engine, member.line or 0, member.end_line or member.line or 0)

    def affinity(self, other: "_Cluster", window: int) -> float:
        if self.linters & other.linters or (self.has_known_rule and other.has_known_rule):
            return 0.0
        for (engine, (first, last)), (their_engine, (their_first, their_last)) in product(
            self.spans.items(), other.spans.items()
        ):
            if max(first - their_last, their_first - last) > (0 if engine == their_engine else window):
                return 0.0
        scores = [similarity(one, theirs) for one, theirs in product(self.samples, other.samples)]
        return sum(scores) / len(scores)

    def absorb(self, other: "_Cluster") -> None:
        if len(other.members) > len(self.members):
            self.members, other.members = other.members, self.members
        self.members += other.members
        self.linters |= other.linters
        self.has_known_rule |= other.has_known_rule
        self.samples = (self.samples + other.samples)[:_MOST_SAMPLES]
        for engine, span in other.spans.items():
            self._narrow(engine, *span)

    def _narrow(self, engine: str, first: int, last: int) -> None:
        known_first, known_last = self.spans.get(engine, (first, last))
        self.spans[engine] = (max(first, known_first), min(last, known_last))


def _candidates(clusters: list[_Cluster], window: int) -> Iterator[tuple[int, int]]:
    starts = [cluster.members[0].line or 0 for cluster in clusters]
    is_crowded = False
    for i, cluster in enumerate(clusters):
        end = bisect_right(starts, min(last for _, last in cluster.spans.values()) + window)
        if end - i > _MOST_NEIGHBOURS:
            is_crowded = True
        else:
            yield from ((i, j) for j in range(i + 1, end))
    if is_crowded:
        yield from _sharing_rare_terms([cluster.samples[0] for cluster in clusters])


def _sharing_rare_terms(profiles: list[Profile]) -> set[tuple[int, int]]:
    counts = Counter(term for each in profiles for term in each.terms)
    holders: dict[str, list[int]] = defaultdict(list)
    pairs: set[tuple[int, int]] = set()
    for j, each in enumerate(profiles):
        shared = sorted((counts[term], term) for term in each.terms if counts[term] > 1)
        for _, term in shared[:_RAREST_TERMS]:
            pairs.update((i, j) for i in holders[term][-_NEIGHBOURS_PER_TERM:])
            holders[term].append(j)
    return pairs


def _find(owner: list[int], index: int) -> int:
    while owner[index] != index:
        owner[index] = owner[owner[index]]
        index = owner[index]
    return index
