"""The vocabulary of well-known faults, each with the CWEs and the words that point to it."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from functools import cache, lru_cache
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from revsynth.model import Nature

if TYPE_CHECKING:
    from revsynth.matching.cues import CueFinder

_SHORTEST_CLAIM = 20


class Concept(Struct, frozen=True, eq=False):
    # The name is part of fingerprints and alert ids, unless the concept is broad.
    name: str
    nature: Nature
    cwes: tuple[int, ...]
    cues: tuple[str, ...]
    # It covers many faults, so it helps matching a little and never names an issue.
    broad: bool
    # It is about a name, which linters quote exactly.
    named: bool


@cache
def vocabulary() -> dict[str, Concept]:
    """By name, the most specific first."""
    table = _table()
    return {
        name: Concept(
            name,
            entry["nature"],
            tuple(entry.get("cwes", ())),
            tuple(Template(cue).substitute(table["lists"]) for cue in entry.get("cues", ())),
            entry.get("broad", False),
            entry.get("named", False),
        )
        for name, entry in table["concepts"].items()
    }


def concepts_for(cwes: Iterable[int]) -> list[Concept]:
    """The most specific first."""
    return _in_order({place for cwe in cwes for place in _places_by_cwe().get(cwe, ())})


def concepts_in(text: str) -> list[Concept]:
    """The most specific first."""
    return list(cues_in(text))


def main_concepts(text: str) -> list[Concept]:
    """The specific ones of the first sentence, else of all: later sentences are consequences and asides."""
    specific = [concept for concept in concepts_in(text) if not concept.broad]
    return (len(specific) > 1 and claimed_concepts(text)) or specific


def claimed_concepts(text: str) -> list[Concept]:
    """The specific ones of the first sentence."""
    from revsynth.matching.tokens import opening_of

    return [concept for concept in concepts_in(opening_of(text, _SHORTEST_CLAIM)) if not concept.broad]


@lru_cache(maxsize=1024)  # A text is searched once to match it and again to name its topic.
def cues_in(text: str) -> Mapping[Concept, Set[str]]:
    """Each concept in the text, the most specific first, with the stems of the words that point to it."""
    return {_concepts()[place]: stems for place, stems in sorted(_finder().find(text).items())}


def _in_order(places: set[int]) -> list[Concept]:
    return [_concepts()[place] for place in sorted(places)]


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("concepts.toml").read_text(encoding="utf-8"))


@cache
def _concepts() -> tuple[Concept, ...]:
    return tuple(vocabulary().values())


@cache
def _places_by_cwe() -> dict[int, list[int]]:
    places = defaultdict(list)
    for place, concept in enumerate(_concepts()):
        for cwe in concept.cwes:
            places[cwe].append(place)
    return places


@cache
def _finder() -> "CueFinder":
    from revsynth.matching.cues import CueFinder

    return CueFinder([concept.cues for concept in _concepts()], _table()["false-friends"])
