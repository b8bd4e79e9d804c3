"""Combine the tools' listings with the curated files into one table for each tool."""

import json
import re
import tomllib
from collections import defaultdict
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import msgspec

from revsynth.tools.rules.table import Case, Family, Rule, table_of
from scripts.rules import listing

CURATED = sorted(Path(__file__).parent.glob("*.toml"))
_RATING = ("nature", "severity", "confidence")


class Language:
    """One curated file and its tools' listings. Rules are named "TOOL/RULE" throughout."""

    def __init__(self, path: Path, *, keep_kinds: bool = True) -> None:
        self._path = path
        self._curated = tomllib.loads(path.read_text(encoding="utf-8"))
        self.tools: dict[str, Any] = self._curated["tools"]
        self._listed = {
            f"{tool}/{rule.id}": rule
            for tool, about in self.tools.items()
            for rule in (
                *listing.load(tool).values(),
                *map(listing.Listed, about.get("unlisted", "").split()),
            )
        }
        self._aliases = {
            f"{_tool(name)}/{alias}": name
            for name, rule in self._listed.items()
            for alias in rule.aliases.split()
        }
        self._groups = self._group()
        self._kinds = {name: self._kind(group, keep_kinds) for name, group in self._groups.items()}
        self._facts: dict[str, dict[str, Any]] = defaultdict(dict)
        for entry in self._curated.get("facts", ()):
            stated = {key: value for key, value in entry.items() if key not in self.tools}
            for tool in self.tools.keys() & entry.keys():
                for name in self._names(" ".join(f"{tool}/{rule}" for rule in entry[tool].split())):
                    self._facts[name] |= stated
        for concept, names in self._curated.get("concepts", {}).items():
            for name in self._names(names):
                self._facts[name]["concept"] = concept
        self._overlaps: dict[str, set[str]] = defaultdict(set)
        for line in self._curated.get("overlapping", ()):
            broad, *others = (self._kinds[name] for name in self._names(line))
            for other in others:
                self._overlaps[broad].add(other)
                self._overlaps[other].add(broad)

    def table(self, tool: str) -> str:
        """JSON with a line for each rule, so that a change reads well."""
        families = msgspec.convert(self.tools[tool].get("families", []), list[Family])
        aliases = {_id(alias): _id(name) for alias, name in self._aliases.items() if _tool(alias) == tool}
        rules = {_id(name): self._rule(name) for name in self._listed if _tool(name) == tool}
        sections = (
            '"version":1',
            '"families":[\n' + ",\n".join(map(_json, families)) + "\n]",
            f'"aliases":{_lines(aliases)}',
            *([f'"cases":{_lines(cases)}'] if (cases := self._cases(tool)) else []),
            f'"rules":{_lines(rules)}',
        )
        return "{" + ",\n".join(sections) + "}\n"

    def _cases(self, tool: str) -> dict[str, list[Case]]:
        cases = {
            _id(name): [Case(pattern, origin) for origin, pattern in origins.items()]
            for name, origins in self._curated.get("cases", {}).items()
            if _tool(name) == tool
        }
        self._names(
            " ".join(case.origin for each in cases.values() for case in each if "\\" not in case.origin)
        )
        return cases

    def _names(self, text: str) -> list[str]:
        """The listed rules that a curated line names, by id, other name or glob."""
        names = []
        for word in text.split():
            name = self._aliases.get(word, word)
            found = [each for each in self._listed if fnmatchcase(each, word)] if "*" in word else [name]
            if not found or found[0] not in self._listed:
                raise SystemExit(f"{self._path.name}: no tool lists {word}")
            names += found
        return names

    def _group(self) -> dict[str, list[str]]:
        """For each rule, all that mean the same, those of the first tool first."""
        unrelated = {tuple(self._names(line)) for line in self._curated.get("false-friends", ())}
        links = [self._names(line) for line in self._curated.get("same", ())]
        links += [
            [name, origin]
            for name, rule in self._listed.items()
            for origin in rule.origins.split()
            if origin in self._listed and (name, origin) not in unrelated
        ]
        groups = {name: {name} for name in self._listed}
        for link in links:
            joined = set().union(*(groups[name] for name in link))
            groups.update(dict.fromkeys(joined, joined))
        # A curated line's first rule names its kind.
        leads = {line.split()[0] for line in self._curated.get("same", ())}
        leads = {self._aliases.get(lead, lead) for lead in leads}
        order = list(self.tools)
        return {
            name: sorted(
                group, key=lambda each: (each not in leads, order.index(_tool(each)), each.count("/"), each)
            )
            for name, group in groups.items()
        }

    def _kind(self, group: list[str], keep_kinds: bool) -> str:
        """Kinds are in users' fingerprints, so a group that grows keeps the one it was published with."""
        tables = ((table_of(_tool(name)), _id(name)) for name in group if keep_kinds)
        published = {table.rules[rule].kind for table, rule in tables if table and rule in table.rules}
        if len(published) > 1 or not published <= set(group):
            raise SystemExit(
                f"{' '.join(group)} would change kind from {sorted(published)}; see --rename-kinds"
            )
        return published.pop() if published else group[0]

    def _rule(self, name: str) -> Rule:
        """Its own facts win over those of rules that mean the same, and those over the tools' classes."""
        group = self._groups[name]
        facts: dict[str, Any] = {}
        for each in (*reversed(group), name):
            facts |= self._facts[each]
        if not facts.keys() >= {"nature", "severity"}:
            facts = self._default_rating(group[0]) | facts
        if facts.get("severity") == "tool":
            del facts["severity"]
        if cwe := next((self._listed[each].cwe for each in group if self._listed[each].cwe), None):
            facts.setdefault("cwes", [int(cwe)])
        kind = self._kinds[name]
        return msgspec.convert({"kind": kind, "overlaps": sorted(self._overlaps[kind]), **facts}, Rule)

    def _default_rating(self, name: str) -> dict[str, Any]:
        about = self.tools[_tool(name)]
        if rating := about.get("categories", {}).get(self._listed[name].category):
            return rating
        for family in about.get("families", ()):
            if "origin" not in family and re.fullmatch(family["pattern"], _id(name)):
                return {key: family[key] for key in _RATING if key in family}
        raise SystemExit(f"{self._path.name}: nothing rates {name} ({self._listed[name].category})")


def _tool(name: str) -> str:
    return name.partition("/")[0]


def _id(name: str) -> str:
    return name.partition("/")[2]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _lines(table: dict[str, Any]) -> str:
    return "{\n" + ",\n".join(f"{json.dumps(key)}:{_json(table[key])}" for key in sorted(table)) + "\n}"
