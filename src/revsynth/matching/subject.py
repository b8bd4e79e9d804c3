"""Name what a group of findings is about, in a way that does not depend on which member leads."""

import re

from revsynth.matching.concepts import Concept, concepts_for, main_concepts, vocabulary
from revsynth.model import Finding, Nature
from revsynth.tools.rules.book import Rule, RuleBook

_NATURES: dict[Nature, re.Pattern[str]] = {
    "security": re.compile(
        r"secur|vulnerab|inject|auth(?!ors?\b)|crypt|secret|credential|xss|csrf|ssrf", re.IGNORECASE
    ),
    "performance": re.compile(r"perf|efficien|optimi|latency", re.IGNORECASE),
    "style": re.compile(r"style|naming|format|readab|typo|\bdoc|convention|\bnit", re.IGNORECASE),
}
_GRAVEST_FIRST: tuple[Nature, ...] = ("security", "correctness", "performance", "style")


class Subjects:
    """Topics and natures, remembered for each linter rule."""

    def __init__(self, book: RuleBook) -> None:
        self._book = book
        self._by_rule: dict[object, tuple[int, str, Nature]] = {}

    def of(self, members: tuple[Finding, ...]) -> tuple[str, Nature]:
        if len(members) == 1:
            return self._of_finding(members[0])[1:]
        subjects = [self._of_finding(member) for member in members]
        return min(subjects)[1], min((nature for _, _, nature in subjects), key=_GRAVEST_FIRST.index)

    def _of_finding(self, finding: Finding) -> tuple[int, str, Nature]:
        """How far the topic can be trusted (0 is most), the topic and the nature."""
        if finding.tool is None:
            return _of_model(finding)
        if finding.advisories:
            return *self._of_linter(finding)[:2], "security"
        rule = self._book.rule_of(finding)
        key = (finding.tool, finding.rule, rule and rule.kind, finding.cwes, finding.category)
        if key not in self._by_rule:
            self._by_rule[key] = self._of_linter(finding)
        return self._by_rule[key]

    def _of_linter(self, finding: Finding) -> tuple[int, str, Nature]:
        rule = self._book.rule_of(finding)
        concept = _first_topic(linter_concepts(finding, rule))
        nature = (rule and rule.nature) or _nature_of(concept, finding.category)
        if concept:
            return 0 if rule else 1, concept.name, nature
        return (0, rule.kind, nature) if rule else (3, f"{finding.tool}/{finding.rule or 'finding'}", nature)


def linter_concepts(finding: Finding, rule: Rule | None) -> list[Concept]:
    """What is known of the rule outranks the tool's own CWE tags, which are often loose."""
    if rule is None:
        return concepts_for(finding.cwes)
    named = vocabulary().get(rule.concept) if rule.concept else None
    return [named] if named else concepts_for(rule.cwes)


def _of_model(finding: Finding) -> tuple[int, str, Nature]:
    """A title names the fault, where a description goes on to its consequences."""
    concept = (
        _first_topic(concepts_for(finding.cwes))
        or _first_topic(main_concepts(finding.title) if finding.title else [])
        or _first_topic(main_concepts(finding.description))
    )
    nature = _nature_of(concept, finding.category or finding.reviewer)
    return (2, concept.name, nature) if concept else (4, "", nature)


def _first_topic(concepts: list[Concept]) -> Concept | None:
    return next((concept for concept in concepts if not concept.broad), None)


def _nature_of(concept: Concept | None, label: str | None) -> Nature:
    labelled = next((nature for nature, words in _NATURES.items() if words.search(label or "")), None)
    if concept and labelled != "security":
        return concept.nature
    return labelled or "correctness"
