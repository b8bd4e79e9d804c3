"""Find the rule behind a SARIF result, and read what it says."""

import re
from collections import ChainMap
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from revsynth.model import DEFAULT_CONFIDENCE, Severity
from revsynth.system.values import (
    Json,
    as_list,
    as_object,
    as_objects,
    as_text,
    as_texts,
    as_url,
    cwes_in,
)
from revsynth.tools.base.advisories import ADVISORY_ID, advisories_in, advisory_ids, severity_of_score

_PRECISIONS = {"very-high": 0.95, "high": 0.85, "medium": 0.7, "low": 0.55}
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(\d{1,6})\}")
# Without a bound, a template and one long argument multiply.
_MOST_PLACEHOLDERS = 100
_LOCATION_LINK = re.compile(r"(?<!\\)\[((?:[^\[\]\\]|\\.){0,300})\]\((\d{1,9})\)")


class Descriptor(Struct, frozen=True):
    """What all results of one rule have in common."""

    id: str | None
    level: str | None
    security_severity: Severity | None
    category: str | None
    confidence: float
    cwes: tuple[int, ...]
    help_url: str | None
    summary: str | None
    messages: Mapping[str, Any]
    # A dependency scanner names its rules after advisories.
    advisories: tuple[str, ...]


class RuleTable:
    """The rules of one run. Indexes mean nothing outside their run."""

    def __init__(self, run: Json) -> None:
        tool = as_object(run.get("tool"))
        self._driver = as_object(tool.get("driver"))
        self._extensions = [as_object(extension) for extension in as_list(tool.get("extensions"))]
        self._descriptors: dict[int, dict[str, Json]] = {}
        self._rules: dict[object, Descriptor] = {}
        self._overrides = [self._levels_set_by(as_object(each)) for each in as_list(run.get("invocations"))]

    def rule_of(self, result: Json) -> Descriptor:
        rule_id, index, reference = result.get("ruleId"), result.get("ruleIndex"), result.get("rule")
        is_plain = reference is None and type(rule_id) is str and (index is None or type(index) is int)
        key = (rule_id, index) if is_plain else repr((rule_id, index, reference))
        rule = self._rules.get(key)
        if rule is None:
            rule = self._rules[key] = self._find({"id": rule_id, "index": index, **as_object(reference)})
        return rule

    def level_of(self, result: Json, rule: Descriptor) -> str:
        if level := result.get("level"):
            return str(level).lower()
        if result.get("kind") not in (None, "fail"):
            return "none"
        only_invocation = 0 if len(self._overrides) == 1 else None
        invocation = as_object(result.get("provenance")).get("invocationIndex", only_invocation)
        overrides = item_at(self._overrides, invocation)
        name = rule.id or ""
        return overrides.get(name) or overrides.get(name.rpartition("/")[0]) or rule.level or "warning"

    def _levels_set_by(self, invocation: Json) -> Json:
        return {
            self._find(as_object(override.get("descriptor"))).id or "": _level_in(
                override.get("configuration")
            )
            for override in as_objects(invocation.get("ruleConfigurationOverrides"))
        }

    def _find(self, reference: Json) -> Descriptor:
        rule_id = as_text(reference.get("id"))
        named = self._component(as_object(reference.get("toolComponent")))
        keys = (as_text(reference.get("guid")), rule_id, (rule_id or "").rpartition("/")[0])
        indexed = item_at(as_list(named.get("rules")), reference.get("index"))
        # Programs that concatenate logs leave indexes pointing at another rule, so the id is checked.
        if indexed and (rule_id is None or indexed.get("id") in keys):
            return _read_rule(rule_id, indexed, named)
        for component in (named, *self._extensions):
            for key in filter(None, keys):
                if found := self._descriptors_of(component).get(key):
                    return _read_rule(rule_id, found, component)
        return _read_rule(rule_id, indexed, named)

    def _component(self, reference: Json) -> Json:
        if extension := item_at(self._extensions, reference.get("index")):
            return extension
        for key in ("guid", "name"):
            for extension in self._extensions:
                if key in reference and extension.get(key) == reference[key]:
                    return extension
        return self._driver

    def _descriptors_of(self, component: Json) -> dict[str, Json]:
        if id(component) not in self._descriptors:
            rules = reversed(as_objects(component.get("rules")))
            self._descriptors[id(component)] = {
                name: rule for rule in rules for key in ("id", "guid") if (name := as_text(rule.get(key)))
            }
        return self._descriptors[id(component)]


def item_at(table: list[Any], index: object) -> Json:
    """SARIF spells "unset" as -1, which Python would read as the last item."""
    return as_object(table[index]) if type(index) is int and 0 <= index < len(table) else {}


def security_severity_in(properties: Json) -> Severity | None:
    return severity_of_score(properties.get("security-severity"))


def cwes_of(holder: Json) -> tuple[int, ...]:
    """From a rule's or a result's tags, properties and taxonomy references."""
    properties = as_object(holder.get("properties"))
    taxa = [as_object(relation.get("target")) for relation in as_objects(holder.get("relationships"))]
    names = [*as_texts(properties.get("tags")), *as_texts(properties.get("cwe"))]
    for taxon in [*taxa, *as_objects(holder.get("taxa"))]:
        taxonomy = as_object(taxon.get("toolComponent")).get("name")
        names.append(f"{as_text(taxonomy)}-{as_text(taxon.get('id'))}")
    return cwes_in(*names)


def message_text(message: object, templates: Mapping[str, Any], result: Json | None = None) -> str | None:
    """A link to one of the `result`'s locations becomes its label."""
    if type(message) is not dict:
        return as_text(message)
    text, arguments = as_text(message.get("text")), message.get("arguments")
    if text and not arguments and "](" not in text:
        return text
    is_template = text is None or bool(arguments)
    if text is None:
        template = as_object(templates.get(as_text(message.get("id")) or ""))
        text = as_text(template.get("text") or template.get("markdown") or message.get("markdown"))
    # Many producers leave braces unescaped, so doubled ones are only undone where placeholders are in use.
    if text and is_template:
        text = _PLACEHOLDER.sub(
            lambda match: _filled(match, as_list(arguments)), text, count=_MOST_PLACEHOLDERS
        )
    return as_text(_without_links(text, result) if text and result and "](" in text else text)


def _without_links(text: str, result: Json) -> str:
    """Code such as `table[7](0)` has a link's shape, but names no location."""
    locations = (each for key in ("locations", "relatedLocations") for each in as_objects(result.get(key)))
    ids = {as_text(location.get("id")) for location in locations}
    return _LOCATION_LINK.sub(
        lambda link: re.sub(r"\\([\[\]\\])", r"\1", link[1]) if link[2] in ids else link[0], text
    )


def _filled(match: re.Match[str], arguments: list[Any]) -> str:
    if match[1] is None:
        return match[0][0]
    return str(arguments[int(match[1])]) if int(match[1]) < len(arguments) else match[0]


def _level_in(configuration: object) -> str | None:
    level = as_text(as_object(configuration).get("level"))
    return level and level.lower()


def _read_rule(rule_id: str | None, descriptor: Json, component: Json) -> Descriptor:
    properties = as_object(descriptor.get("properties"))
    severity = security_severity_in(properties)
    summaries = (
        message_text(descriptor.get(key), {}) for key in ("shortDescription", "fullDescription", "name")
    )
    rule_id = rule_id or as_text(descriptor.get("id"))
    tags = {tag.lower() for tag in as_texts(properties.get("tags"))}
    advisory = re.match(rf"{ADVISORY_ID}\b", rule_id or "")
    aliases = advisories_in(descriptor.get("deprecatedIds")) if advisory else []
    is_security = bool(severity or advisory or "security" in tags)
    return Descriptor(
        id=rule_id,
        advisories=advisory_ids(advisory and advisory[0], aliases),
        level=_level_in(descriptor.get("defaultConfiguration")),
        security_severity=severity,
        category="secret" if tags & {"secret", "secrets"} else "security" if is_security else None,
        confidence=_PRECISIONS.get(as_text(properties.get("precision")) or "", DEFAULT_CONFIDENCE),
        cwes=cwes_of(descriptor),
        help_url=as_url(descriptor.get("helpUri")),
        summary=next(filter(None, summaries), None),
        messages=ChainMap(
            as_object(descriptor.get("messageStrings")), as_object(component.get("globalMessageStrings"))
        ),
    )
