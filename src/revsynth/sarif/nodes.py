"""The parts that every SARIF document revsynth writes is made of."""

import io
import re
from collections.abc import Sequence
from functools import cache
from typing import Any
from urllib.parse import quote

import msgspec

from revsynth.model import Finding, Fix, Location, Severity
from revsynth.system.values import Json

LEVELS: dict[Severity, str] = {"critical": "error", "high": "error", "medium": "warning", "low": "note"}

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_NOT_RELATIVE = re.compile(r"^(?:[A-Za-z][\w+.-]*:/|/|\.\.(?:/|$))+")
# GitHub rejects a result with more than 1,000 locations or 10,000 flow steps, and shows a tenth of either.
_MOST_RELATED, _MOST_FLOWS, _MOST_STEPS = 100, 10, 100


def encode_runs(runs: Sequence[Json]) -> bytes:
    """A whole log. Each run's `results` may be any iterable, and is encoded as it is made to save memory."""
    gap = b"\0"  # JSON never holds this byte.
    emptied = [run | {"results": [msgspec.Raw(gap)]} for run in runs]
    log = {"$schema": _SCHEMA, "version": "2.1.0", "runs": emptied}
    *openings, ending = msgspec.json.encode(log).split(gap)
    output = io.BytesIO()
    for opening, run in zip(openings, runs, strict=True):
        output.write(opening)
        for number, result in enumerate(map(msgspec.json.encode, run["results"])):
            output.write(b",\n" if number else b"\n")
            output.write(result)
    output.write(ending + b"\n")
    return output.getvalue()


def encode_log(runs: Sequence[Any]) -> bytes:
    """The same for `sarif_om.Run` objects, whose `results` are plain data.

    Merged SARIF is written without sarif-om, since importing it would be a fifth of the hook's start.
    """
    return encode_runs([_plain(run) for run in runs])


def without_links(words: str) -> str:
    """Viewers show `[words](target)` in a message as a link."""
    return words.replace("](", "]\\(")


@cache
def uri_of(file: str) -> str:
    """Always relative: GitHub rejects anything else, and the true path is kept in the properties."""
    return quote(_NOT_RELATIVE.sub("", file)) or "."


def location(place: Location | Finding, file: str) -> Json:
    physical: Json = {"artifactLocation": {"uri": uri_of(file)}}
    if place.line:
        physical["region"] = _region(place)
    return {"physicalLocation": physical}


def details(members: Sequence[Finding]) -> Json:
    """The members' fixes, related locations and code flows, as keys of a result."""
    parts: Json = {}
    if fixes := [_fix(fix) for member in members for fix in member.fixes]:
        parts["fixes"] = list({msgspec.json.encode(fix): fix for fix in fixes}.values())
    if related := [place for member in members for place in member.related]:
        numbered = enumerate(list(dict.fromkeys(related))[:_MOST_RELATED], 1)
        parts["relatedLocations"] = [{"id": number, **_described(place)} for number, place in numbered]
    if flows := [flow for member in members for flow in member.flows if flow]:
        parts["codeFlows"] = [_code_flow(flow) for flow in list(dict.fromkeys(flows))[:_MOST_FLOWS]]
    return parts


def _region(place: Location | Finding) -> Json:
    region = {"startLine": place.line}
    if place.column:
        region["startColumn"] = place.column
    if place.end_line:
        region["endLine"] = place.end_line
    if place.end_column:
        region["endColumn"] = place.end_column
    return region


def _described(place: Location) -> Json:
    whole_file = Location(place.file, line=1)
    node = location(place if place.line else whole_file, place.file)
    return node | {"message": {"text": place.message}} if place.message else node


def _code_flow(flow: tuple[Location, ...]) -> Json:
    kept = flow if len(flow) <= _MOST_STEPS else (*flow[: _MOST_STEPS - 1], flow[-1])  # The last is the sink.
    return {"threadFlows": [{"locations": [{"location": _described(step)} for step in kept]}]}


def _fix(fix: Fix) -> Json:
    by_uri: dict[str, list[Json]] = {}
    for edit in fix.edits:
        replacement = {"deletedRegion": _region(edit.location), "insertedContent": {"text": edit.text}}
        by_uri.setdefault(uri_of(edit.location.file), []).append(replacement)
    changes = [{"artifactLocation": {"uri": uri}, "replacements": each} for uri, each in by_uri.items()]
    return {"artifactChanges": changes} | (
        {"description": {"text": fix.description}} if fix.description else {}
    )


def _plain(node: Any) -> Any:
    """sarif-om has no serialiser, but its attrs metadata holds the JSON names."""
    if type(node) is list:
        return [_plain(item) for item in node]
    if not hasattr(node, "__attrs_attrs__"):
        return node
    return {
        name: _plain(value)
        for attribute, name, default in _fields(node.__class__)
        if (value := getattr(node, attribute)) is not None and value != default
    }


@cache
def _fields(kind: Any) -> list[tuple[str, str, object]]:
    return [
        (field.name, field.metadata["schema_property_name"], _default(field.default))
        for field in kind.__attrs_attrs__
    ]


def _default(default: Any) -> object:
    return default.factory() if hasattr(default, "factory") else default
