"""The vocabulary of well-known faults, each with the CWEs and the words that point to it."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

from revsynth.model import Nature

if TYPE_CHECKING:
    from revsynth.matching.cues import CueFinder

_SENTENCE_END = re.compile(r"[.!?]\s|\n\n")
_SHORTEST_CLAIM = 20


@dataclass(frozen=True, eq=False)
class Concept:
    # Part of fingerprints and alert ids, unless the concept is broad.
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
    table = tomllib.loads(Path(__file__).with_name("concepts.toml").read_text(encoding="utf-8"))
    return {
        name: Concept(
            name,
            entry["nature"],
            tuple(entry.get("cwes", ())),
            tuple(Template(cue).substitute(table["lists"]) for cue in entry["cues"]),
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
    return _in_order(set(_finder().find(text)))


def main_concepts(text: str, found: Iterable[Concept] | None = None) -> list[Concept]:
    """The specific ones of the first sentence, else of all: later sentences are consequences and asides.

    `found` saves a search, if the text's concepts are at hand.
    """
    specific = [c for c in (concepts_in(text) if found is None else found) if not c.broad]
    end = _SENTENCE_END.search(text, _SHORTEST_CLAIM) if len(specific) > 1 else None
    return [c for c in (concepts_in(text[: end.start()]) if end else ()) if not c.broad] or specific


def cues_in(text: str) -> dict[Concept, set[str]]:
    """Each concept in the text, with the stems of the words that point to it."""
    return {_concepts()[place]: stems for place, stems in _finder().find(text).items()}


def _in_order(places: set[int]) -> list[Concept]:
    return [_concepts()[place] for place in sorted(places)]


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

    return CueFinder([concept.cues for concept in _concepts()])
