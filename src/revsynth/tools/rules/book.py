"""Look up what is known about a linter's rule: the built-in tables, under the user's settings."""

from collections.abc import Mapping
from fnmatch import fnmatchcase

from msgspec.structs import replace

from revsynth.config import RuleSettings
from revsynth.errors import RevsynthError
from revsynth.model import Finding
from revsynth.tools.base.catalog import tool_behind
from revsynth.tools.rules.names import canonical, is_glob, split_name
from revsynth.tools.rules.table import Case, Rule, built_in, cases_of, origin_among

__all__ = ["Rule", "RuleBook"]

_Name = tuple[str, str]


class RuleBook:
    def __init__(self, settings: Mapping[str, RuleSettings] | None = None) -> None:
        # The most specific comes last, and so wins.
        self._settings = sorted((settings or {}).items(), key=lambda item: _specificity(item[0]))
        for key, own in self._settings:
            for name in (key, own.same_as or key):
                if not all(split_name(name)):
                    raise RevsynthError(f'in the settings for rules, {name!r} should be "TOOL/RULE"')
        self._cases: dict[tuple[str, str | None], tuple[Case, ...]] = {}
        # For each tool and rule as findings spell them, and each case: the rule, and whether its meaning is known.
        self._entries: dict[tuple[str, str | None, str | None], tuple[Rule | None, bool]] = {}

    def rule_of(self, finding: Finding) -> Rule | None:
        """None unless it is known which rules mean the same. Of the settings, only `same-as` says so."""
        rule, is_known = self._entry(finding)
        return rule if is_known else None

    def rated(self, finding: Finding) -> Finding:
        """The finding with its rule's severity and confidence. Rating it again changes nothing."""
        rule, is_known = self._entry(finding)
        if rule is None:
            return finding
        if not is_known:
            # It is matched by CWE and text like any unknown rule's, so what the user said travels with it.
            finding = replace(
                finding, cwes=rule.cwes or finding.cwes, category=rule.nature or finding.category
            )
        is_harmless = rule.harmless and rule.harmless in finding.description.lower()
        return replace(
            finding,
            severity="low" if is_harmless else rule.severity or finding.severity,
            confidence=finding.confidence if rule.confidence is None else rule.confidence,
        )

    def _entry(self, finding: Finding) -> tuple[Rule | None, bool]:
        tool, rule = finding.tool, finding.rule
        if not tool:
            return None, False
        cases = self._cases.get((tool, rule))
        if cases is None:
            cases = self._cases[tool, rule] = cases_of(*canonical(tool, rule))
        key = (tool, rule, origin_among(cases, finding.description) if cases else None)
        entry = self._entries.get(key)
        if entry is None:
            entry = self._entries[key] = self._look_up(*key)
        return entry

    def _look_up(
        self, tool: str, rule: str | None, origin: str | None = None, seen: tuple[_Name, ...] = ()
    ) -> tuple[Rule | None, bool]:
        name = canonical(tool, rule)
        own = [settings for key, settings in self._settings if _covers(key, name, f"{tool}/{rule}")]
        found = (origin and built_in(*split_name(origin))) or built_in(*name)
        is_known = found is not None or self._is_target(name)
        found = found or _secret_rule(name)
        if not (own or is_known or found):
            return None, False
        found = found or Rule("/".join(name))
        target = next((settings.same_as for settings in reversed(own) if settings.same_as), None)
        if target and name in seen:
            # Rules that name each other are one kind.
            found = replace(found, kind="/".join(min(seen[seen.index(name) :])))
        elif target:
            found = self._look_up(*split_name(target), seen=(*seen, name))[0] or found
        for settings in own:
            found = _overridden(found, settings)
        return found, is_known or target is not None

    def _is_target(self, name: _Name) -> bool:
        return any(s.same_as and canonical(*split_name(s.same_as)) == name for _, s in self._settings)


def _secret_rule(name: _Name) -> Rule | None:
    """A secret scanner's rules need no table. They meet other tools' rules for credentials by their CWE."""
    tool = tool_behind(name[0])
    return Rule("/".join(name), "security", "high", cwes=(798,)) if tool and tool.finds_secrets else None


def _specificity(key: str) -> tuple[bool, int, str]:
    return not is_glob(key), len(key), key


def _covers(key: str, name: _Name, as_reported: str) -> bool:
    tool, rule = split_name(key)
    pattern = f"{tool}/{rule}"
    return (
        fnmatchcase(as_reported, pattern)
        or fnmatchcase("/".join(name), pattern)
        or (tool == name[0] and canonical(tool, rule) == name)
    )


def _overridden(rule: Rule, own: RuleSettings) -> Rule:
    return replace(
        rule,
        nature=own.nature or rule.nature,
        severity=own.severity or rule.severity,
        harmless=None if own.severity else rule.harmless,
        confidence=rule.confidence if own.confidence is None else own.confidence,
        cwes=(own.cwe,) if own.cwe else rule.cwes,
        concept=None if own.cwe else rule.concept,
    )
