"""The word lists of `vocabulary.toml`."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from revsynth.matching.words import stem


class Sense(NamedTuple):
    # Synonyms and opposites share a key.
    key: str
    # It is the second of a pair of opposites.
    is_reversed: bool = False


class Vocabulary:
    def __init__(self, source: str) -> None:
        lists = tomllib.loads(source)
        self.grammar = frozenset(lists["grammar"].split())
        self.participles = frozenset(lists["irregular-participles"].split())
        self.light, self.limiting, self.negations, self.open_verbs = (
            frozenset(form for word in lists[name].split() for form in _inflections(word))
            for name in ("light", "limiting", "negations", "open-verbs")
        )
        self.phrases = [
            (re.compile(rf"\b(?:{pattern})(?!\w)", re.IGNORECASE), plain)
            for plain, pattern in lists["phrases"].items()
        ]
        groups = [line.split() for line in lists["synonyms"].splitlines()]
        self._heads = {form: group[0] for group in groups for word in group for form in _inflections(word)}
        self._heads |= {word: group[0] for group in groups for word in group}
        complements, opposites = (
            [pair.split() for pair in lists[name].split(",")] for name in ("complements", "opposites")
        )
        self._first_of = {
            form: first for first, second in complements + opposites for form in _inflections(second)
        }
        self.scales = frozenset(stem(first) for first, _ in opposites)
        self.implied = frozenset(self.sense_of(word) for word in lists["implied"].split())
        self._choices: dict[Sense, set[int]] = defaultdict(set)
        for number, line in enumerate(lists["choices"].splitlines()):
            for word in line.split():
                self._choices[self.sense_of(word)].add(number)

    def sense_of(self, word: str) -> Sense:
        head = self._heads.get(word, word)
        first = self._first_of.get(head)
        return Sense(stem(first or head), first is not None)

    def are_choices(self, one: Sense, other: Sense) -> bool:
        """Whether they are two values of which one thing has only one."""
        return not self._choices.get(one, set()).isdisjoint(self._choices.get(other, ()))


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))


def _inflections(word: str) -> Iterator[str]:
    """A stemmer would go too far: it makes one word of "option" and "optional"."""
    yield word
    if len(word) > 2 and word not in ("not", "nor", "all", "own"):
        bases = (word, word.removesuffix("e"), word + word[-1], re.sub("y$", "i", word))
        yield from (base + ending for base in bases for ending in ("ed", "ing"))
        yield from (word + "s", bases[3] + "es", bases[3] + "ly", word + "ally")
