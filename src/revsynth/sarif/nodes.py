"""The parts that every SARIF document revsynth writes is made of."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any
from urllib.parse import quote

import attrs
import msgspec
import sarif_om

from revsynth.model import Finding, Fix, Location, Severity
from revsynth.values import Json

LEVELS: dict[Severity, str] = {"critical": "error", "high": "error", "medium": "warning", "low": "note"}

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_NOT_RELATIVE = re.compile(r"^(?:[A-Za-z][\w+.-]*:/|/|\.\.(?:/|$))+")
# GitHub rejects a result with more than 1,000 locations or 10,000 flow steps, and shows a tenth of either.
_MOST_RELATED, _MOST_FLOWS, _MOST_STEPS = 100, 10, 100


def encode_log(runs: list[Any]) -> str:
    log = sarif_om.SarifLog(schema_uri=_SCHEMA, version="2.1.0", runs=runs)
    return msgspec.json.encode(_plain(log)).decode() + "\n"


class Results(tuple[Json, ...]):
    """Results that are plain data already.

    One sarif-om object for each node of each result would double the time of a large merge.
    """


def text(content: str) -> Any:
    return sarif_om.MultiformatMessageString(text=content)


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


def details(members: Iterable[Finding]) -> Json:
    """The members' fixes, related locations and code flows, as keys of a result."""
    parts: Json = {}
    if fixes := dict.fromkeys(fix for member in members for fix in member.fixes):
        parts["fixes"] = _distinct(map(_fix, fixes))
    if related := list(dict.fromkeys(place for member in members for place in member.related)):
        parts["relatedLocations"] = [
            {"id": number, **_described(place)} for number, place in enumerate(related[:_MOST_RELATED], 1)
        ]
    if flows := list(dict.fromkeys(flow for member in members for flow in member.flows if flow)):
        parts["codeFlows"] = [_plain(_code_flow(flow)) for flow in flows[:_MOST_FLOWS]]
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


def _code_flow(flow: tuple[Location, ...]) -> Any:
    kept = flow if len(flow) <= _MOST_STEPS else (*flow[: _MOST_STEPS - 1], flow[-1])  # The last is the sink.
    steps = [sarif_om.ThreadFlowLocation(location=_described(step)) for step in kept]
    return sarif_om.CodeFlow(thread_flows=[sarif_om.ThreadFlow(locations=steps)])


def _fix(fix: Fix) -> Any:
    changes = [
        sarif_om.ArtifactChange(
            artifact_location=sarif_om.ArtifactLocation(uri=uri_of(file)),
            replacements=[
                sarif_om.Replacement(
                    deleted_region=_region(edit.location),
                    inserted_content=sarif_om.ArtifactContent(text=edit.text),
                )
                for edit in fix.edits
                if edit.location.file == file
            ],
        )
        for file in dict.fromkeys(edit.location.file for edit in fix.edits)
    ]
    description = sarif_om.Message(text=fix.description) if fix.description else None
    return sarif_om.Fix(artifact_changes=changes, description=description)


def _distinct(nodes: Iterable[Any]) -> list[Json]:
    return list({msgspec.json.encode(node): node for node in map(_plain, nodes)}.values())


def _plain(node: Any) -> Any:
    """sarif-om has no serialiser; its attrs metadata holds the JSON names."""
    if type(node) is list:
        return [_plain(item) for item in node]
    if type(node) is Results:
        return list(node)
    if not attrs.has(type(node)):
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
        for field in attrs.fields(kind)
    ]


def _default(default: Any) -> object:
    return default.factory() if hasattr(default, "factory") else default
