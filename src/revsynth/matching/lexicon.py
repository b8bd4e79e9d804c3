"""Which words mean the same, and which say little."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from revsynth.matching.words import stem


@dataclass(frozen=True)
class Lexicon:
    # This maps a word's stem to its term, which is the stem of the synonym that stands for it.
    synonyms: dict[str, str]
    # These are the stems of words that say nothing about a fault.
    filler: frozenset[str]
    # These are the terms that findings of every kind use.
    common: frozenset[str]

    def term(self, word_stem: str) -> str:
        return self.synonyms.get(word_stem, word_stem)


@cache
def lexicon() -> Lexicon:
    table = tomllib.loads(Path(__file__).with_name("lexicon.toml").read_text(encoding="utf-8"))
    rows = [_stems(line) for line in table["synonyms"].splitlines()]
    synonyms = {each: row[0] for row in rows for each in row}
    return Lexicon(
        synonyms,
        frozenset(_stems(table["filler"]) + _stems(table["foreign-filler"])),
        frozenset(synonyms.get(each, each) for each in _stems(table["common"])),
    )


def _stems(words: str) -> list[str]:
    return [stem(word) for word in words.split()]
