"""Join neighbouring groups whose texts say the same, without chaining."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations, product

from revsynth.matching.similarity import THRESHOLD, Profile, profile, similarity
from revsynth.model import Finding
from revsynth.tools.rules.book import RuleBook

# These bound the work for each finding, so that thousands on one line take linear time.
_MOST_NEIGHBOURS = 120
_RAREST_TERMS = 4
_NEIGHBOURS_PER_TERM = 4
_MOST_SAMPLES = 12

# No two members of a cluster are less alike than this.
_UNRELATED = THRESHOLD / 4


def link(
    groups: list[list[Finding]], book: RuleBook, window: int, threshold: float = THRESHOLD
) -> list[list[Finding]]:
    """Cluster groups that come sorted by line. Either all have lines or none has."""
    matcher = _Matcher(groups, book, window)
    clusters = [_Cluster(number, group, book) for number, group in enumerate(groups)]
    owner = list(range(len(clusters)))
    # The same line first, then the most alike: a model's finding goes to the nearer of a linter's two.
    links = sorted(
        (clusters[i].gap(clusters[j]) > 0, -score, clusters[i].gap(clusters[j]), i, j)
        for i, j in _candidates(clusters, matcher, window)
        if (score := matcher.affinity(clusters[i], clusters[j])) >= threshold
    )
    for *_, i, j in links:
        first, second = sorted((_find(owner, i), _find(owner, j)))
        if first != second and matcher.affinity(clusters[first], clusters[second]) >= threshold:
            clusters[first].absorb(clusters[second])
            clusters[first].cohesion = matcher.cohesion(clusters[first])
            owner[second] = first
    return [cluster.members for i, cluster in enumerate(clusters) if owner[i] == i]


class _Cluster:
    def __init__(self, number: int, members: list[Finding], book: RuleBook) -> None:
        self.members = list(members)
        self.linters = {member.tool for member in members if member.tool}
        self.has_known_rule = any(book.rule_of(member) for member in members)
        # The numbers of the first groups in it.
        self.samples = [number]
        self.cohesion = 1.0
        # For each engine, the last first line and the first last line: what all its members cover.
        self.spans: dict[str, tuple[int, int]] = {}
        for member in members:
            self._narrow(member.engine, member.line or 0, member.end_line or member.line or 0)

    def may_join(self, other: "_Cluster", window: int) -> bool:
        if self.linters & other.linters or (self.has_known_rule and other.has_known_rule):
            return False
        return all(gap <= (0 if is_one_engine else window) for gap, is_one_engine in self._gaps(other))

    def gap(self, other: "_Cluster") -> int:
        return max(0, *(gap for gap, _ in self._gaps(other)))

    def absorb(self, other: "_Cluster") -> None:
        if len(other.members) > len(self.members):
            self.members, other.members = other.members, self.members
        self.members += other.members
        self.linters |= other.linters
        self.has_known_rule |= other.has_known_rule
        self.samples = (self.samples + other.samples)[:_MOST_SAMPLES]
        for engine, span in other.spans.items():
            self._narrow(engine, *span)

    def _gaps(self, other: "_Cluster") -> Iterator[tuple[int, bool]]:
        for engine, (first, last) in self.spans.items():
            for their_engine, (their_first, their_last) in other.spans.items():
                yield max(first - their_last, their_first - last), engine == their_engine

    def _narrow(self, engine: str, first: int, last: int) -> None:
        known_first, known_last = self.spans.get(engine, (first, last))
        self.spans[engine] = (max(first, known_first), min(last, known_last))


class _Matcher:
    """Reads a group's texts only when it has a candidate."""

    def __init__(self, groups: list[list[Finding]], book: RuleBook, window: int) -> None:
        self._groups, self._book, self._window = groups, book, window
        self.profiles = cache(self._profiles)
        self._likeness = lru_cache(maxsize=1 << 14)(self._best_wording)

    def affinity(self, one: _Cluster, other: _Cluster) -> float:
        """The cosine of their centroids, in which the accidents of each wording cancel out.

        Zero if any two members are unrelated, so that a vague finding never bridges two issues.
        """
        if not one.may_join(other, self._window):
            return 0.0
        scores = []
        for pair in product(one.samples, other.samples):
            scores.append(self._likeness(*sorted(pair)))
            if scores[-1] < _UNRELATED:
                return 0.0
        return math.fsum(scores) / len(scores) / math.sqrt(one.cohesion * other.cohesion)

    def cohesion(self, cluster: _Cluster) -> float:
        """The mean likeness of its samples, each to itself too."""
        size = len(cluster.samples)
        between = math.fsum(self._likeness(*pair) for pair in combinations(sorted(cluster.samples), 2))
        return (size + 2 * between) / size**2

    def _profiles(self, number: int) -> list[Profile]:
        return [profile(member, self._book) for member in self._groups[number][:_MOST_SAMPLES]]

    def _best_wording(self, i: int, j: int) -> float:
        """A group's members are known to be one issue, so any of them can speak for it."""
        return max(similarity(one, other) for one in self.profiles(i) for other in self.profiles(j))


def _candidates(clusters: list[_Cluster], matcher: _Matcher, window: int) -> set[tuple[int, int]]:
    starts = [cluster.members[0].line or 0 for cluster in clusters]
    pairs: set[tuple[int, int]] = set()
    crowd: list[int] = []
    for i, cluster in enumerate(clusters):
        end = bisect_right(starts, min(last for _, last in cluster.spans.values()) + window)
        if end - i > _MOST_NEIGHBOURS:
            crowd += range(max(i, crowd[-1] + 1 if crowd else 0), end)
        else:
            pairs.update((i, j) for j in range(i + 1, end))
    return pairs | _sharing_rare_terms({i: matcher.profiles(i)[0] for i in crowd})


def _sharing_rare_terms(profiles: dict[int, Profile]) -> set[tuple[int, int]]:
    counts = Counter(term for each in profiles.values() for term in each.terms.weights)
    holders: dict[str, list[int]] = defaultdict(list)
    pairs: set[tuple[int, int]] = set()
    for j, each in profiles.items():
        shared = sorted((counts[term], term) for term in each.terms.weights if counts[term] > 1)
        for _, term in shared[:_RAREST_TERMS]:
            pairs.update((i, j) for i in holders[term][-_NEIGHBOURS_PER_TERM:])
            holders[term].append(j)
    return pairs


def _find(owner: list[int], index: int) -> int:
    while owner[index] != index:
        owner[index] = owner[owner[index]]
        index = owner[index]
    return index
