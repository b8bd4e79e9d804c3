"""Look up what is known about a linter's rule."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from revsynth.config import RuleSettings
from revsynth.model import Finding, Nature, Severity


class Rule(Struct, frozen=True):
    # "TOOL/RULE" of one of the rules that mean the same. It is part of fingerprints and alert ids.
    kind: str
    nature: Nature | None = None
    # None leaves the tool's own word standing.
    severity: Severity | None = None
    confidence: float | None = None
    cwes: tuple[int, ...] = ()
    # A name in the concept vocabulary.
    concept: str | None = None


class RuleBook:
    def __init__(self, settings: Mapping[str, RuleSettings] | None = None) -> None:
        self._settings = settings or {}
        self._rules: dict[tuple[str | None, str | None], Rule | None] = {}

    def rule_of(self, finding: Finding) -> Rule | None:
        key = (finding.tool, finding.rule)
        if key not in self._rules:
            self._rules[key] = self._look_up(f"{finding.tool}/{finding.rule}")
        return self._rules[key]

    def rated(self, finding: Finding) -> Finding:
        """The finding with its rule's severity and confidence. Rating it again changes nothing."""
        rule = self.rule_of(finding)
        if rule is None:
            return finding
        confidence = finding.confidence if rule.confidence is None else rule.confidence
        return replace(finding, severity=rule.severity or finding.severity, confidence=confidence)

    def _look_up(self, name: str) -> Rule | None:
        own = self._settings.get(name)
        if own is None:
            return None
        return Rule(
            own.same_as or name, own.nature, own.severity, own.confidence, (own.cwe,) if own.cwe else ()
        )
