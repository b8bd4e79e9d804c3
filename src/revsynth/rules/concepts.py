"""The vocabulary of well-known faults, each with the CWEs and the words that point to it."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from revsynth.model import Nature


@dataclass(frozen=True)
class Concept:
    # Part of fingerprints and alert ids.
    name: str
    nature: Nature
    cwes: tuple[int, ...]
    pattern: re.Pattern[str]


@cache
def vocabulary() -> dict[str, Concept]:
    """By name, the most specific first."""
    table = tomllib.loads(Path(__file__).with_name("concepts.toml").read_text(encoding="utf-8"))
    return {
        name: Concept(
            name, entry["nature"], tuple(entry["cwes"]), re.compile("|".join(entry["words"]), re.IGNORECASE)
        )
        for name, entry in table.items()
    }


def concepts_for(cwes: Iterable[int]) -> list[Concept]:
    wanted = set(cwes)
    return (
        [concept for concept in vocabulary().values() if wanted.intersection(concept.cwes)] if wanted else []
    )


def concepts_in(text: str) -> list[Concept]:
    return [concept for concept in vocabulary().values() if concept.pattern.search(text)]
