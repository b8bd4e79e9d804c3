"""Find cues, phrases that stand near each other, in time linear in the text. concepts.toml has the syntax."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from revsynth.matching.words import stem, words_of

_Phrase = tuple[str, ...]
_Lists = tuple[frozenset[_Phrase], ...]

# How many words may lie between the phrases of a cue.
_REACH = 5


class CueFinder:
    def __init__(self, cue_sets: Sequence[Iterable[str]]) -> None:
        # For each phrase of a cue's first list: the number of the cue's set, and its other lists.
        self._cues: dict[_Phrase, list[tuple[int, _Lists]]] = defaultdict(list)
        self._phrases: set[_Phrase] = set()
        for number, cues in enumerate(cue_sets):
            for cue in cues:
                first, *others = (frozenset(map(_phrase, part.split(", "))) for part in cue.split(" + "))
                self._phrases.update(first, *others)
                for phrase in first:
                    self._cues[phrase].append((number, tuple(others)))
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for phrase in self._phrases:
            self._lengths[phrase[0]].add(len(phrase))

    def find(self, text: str) -> dict[int, set[str]]:
        """The number of each set that has a cue in the text, and the stems of the words that made it up."""
        stems = tuple(map(stem, words_of(text)))
        # Each phrase's places, one bit a word.
        places: dict[_Phrase, int] = {}
        for start, word in enumerate(stems):
            for length in self._lengths.get(word, ()):
                if (phrase := stems[start : start + length]) in self._phrases:
                    places[phrase] = places.get(phrase, 0) | ((1 << len(phrase)) - 1) << start
        found: dict[int, set[str]] = {}
        for phrase in places.keys() & self._cues.keys():
            around = _widened(places[phrase])
            near = {other for other, bits in places.items() if bits & around and other != phrase}
            for number, others in self._cues[phrase]:
                if not any(map(near.isdisjoint, others)):
                    found.setdefault(number, set()).update(
                        phrase, *(p for each in others for p in near & each)
                    )
        return found


def _widened(bits: int) -> int:
    for _ in range(_REACH + 1):
        bits |= bits << 1 | bits >> 1
    return bits


@cache
def _phrase(text: str) -> _Phrase:
    return tuple(map(stem, words_of(text)))
