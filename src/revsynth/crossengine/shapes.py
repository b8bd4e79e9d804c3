"""The JSON that engines write for research and planning. An odd value reads as absent."""

import re
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator

from revsynth.converters.review_shapes import Text, named
from revsynth.system.values import Json, as_confidence, as_object, as_text, as_url

Level = Literal["high", "medium", "low"]
LEVELS: tuple[Level, ...] = ("low", "medium", "high")

_LEVEL_WORD = re.compile(r"\b(?:(high)|(medium|moderate)|(low|infeasible))\b", re.IGNORECASE)
_INDEX = re.compile(r"(?:approach|option|plan)?[\s#]*(\d{1,6})\b", re.IGNORECASE)


def _as_level(value: object) -> Level | None:
    if word := _LEVEL_WORD.search(as_text(value) or ""):
        return "high" if word[1] else "medium" if word[2] else "low"
    share = as_confidence(value)
    return None if share is None else "high" if share >= 0.8 else "medium" if share >= 0.5 else "low"


def as_index(value: object) -> int | None:
    """Read 2, "2" or "Approach 2"."""
    found = _INDEX.match(as_text(value) or "")
    return int(found[1]) if found else None


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _as_statements(value: object) -> list[str]:
    """An object, such as a risk with its mitigation, is its texts in a row."""
    texts = (
        "; ".join(filter(None, map(as_text, item.values()))) if isinstance(item, dict) else as_text(item)
        for item in _listed(value)
    )
    return [text for text in texts if text]


def _as_urls(value: object) -> list[str]:
    urls = (as_url(as_object(item).get("url", item)) for item in _listed(value))
    return [url for url in urls if url]


def _as_objects(key: str) -> BeforeValidator:
    """A bare value in the list stands for an object that has it under `key`."""

    def coerce(value: object) -> list[Json]:
        items = (as_object(item) or {key: item} for item in _listed(value))
        return [{name: field for name, field in item.items() if field not in (None, "")} for item in items]

    return BeforeValidator(coerce)


_Level = Annotated[Level | None, BeforeValidator(_as_level)]
_Index = Annotated[int | None, BeforeValidator(as_index)]
_Statements = Annotated[list[str], BeforeValidator(_as_statements)]
_Urls = Annotated[list[str], BeforeValidator(_as_urls, json_schema_input_type=str | list[str] | None)]
_Choice = Annotated[str | None, BeforeValidator(as_text, json_schema_input_type=int | str | None)]


class Fact(BaseModel):
    fact: Text = named("fact", "claim", "finding", "description")
    urls: _Urls = named("sourceUrl", "source_url", "url", "sources", "source", default=[])
    confidence: _Level = None


class ResearchAnswer(BaseModel):
    """One engine's research. `confidence` holds for the facts that state none."""

    findings: Annotated[list[Fact], _as_objects("fact")] = []
    confidence: _Level = None
    contradictions: _Statements = []


class Evaluation(BaseModel):
    index: _Index = named("approachIndex", "approach_index", "index", "approach")
    name: Text = None
    feasibility: _Level = None
    risks: _Statements = []
    strengths: _Statements = []


class PlanningAnswer(BaseModel):
    """One engine's opinion of some approaches. It prefers one by index or by name."""

    evaluations: Annotated[list[Evaluation], _as_objects("name")] = []
    preferred: _Choice = named("preferredApproach", "preferred_approach")
    reason: Text = None


class Context(BaseModel):
    """What `--context` supplies. Approaches without an index count from 1."""

    topic: Text = named("topic", "question", "task")
    approaches: Annotated[list[Evaluation], _as_objects("name")] = []


def by_index(evaluations: list[Evaluation]) -> list[tuple[int, Evaluation]]:
    return [(place if each.index is None else each.index, each) for place, each in enumerate(evaluations, 1)]
