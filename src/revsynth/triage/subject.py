"""Name what a group of findings is about, in a way that does not depend on which member leads."""

import re

from revsynth.model import Finding, Nature
from revsynth.rules.book import RuleBook
from revsynth.rules.concepts import Concept, concepts_for, concepts_in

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
        key = (finding.tool, finding.rule, finding.cwes, finding.category)
        if key not in self._by_rule:
            self._by_rule[key] = self._of_linter(finding)
        return self._by_rule[key]

    def _of_linter(self, finding: Finding) -> tuple[int, str, Nature]:
        rule = self._book.rule_of(finding)
        concept = next(iter(concepts_for(rule.cwes if rule else finding.cwes)), None)
        nature = (rule and rule.nature) or _nature_of(concept, finding.category)
        if rule:
            return 0, rule.concept or (concept.name if concept else rule.kind), nature
        if concept:
            return 1, concept.name, nature
        return 3, f"{finding.tool}/{finding.rule or 'finding'}", nature


def _of_model(finding: Finding) -> tuple[int, str, Nature]:
    concepts = concepts_for(finding.cwes) or concepts_in(
        f"{finding.title or ''} {finding.description}"[:4000]
    )
    concept = next(iter(concepts), None)
    nature = _nature_of(concept, finding.category or finding.reviewer)
    return (2, concept.name, nature) if concept else (4, "", nature)


def _nature_of(concept: Concept | None, label: str | None) -> Nature:
    labelled = next((nature for nature, words in _NATURES.items() if words.search(label or "")), None)
    if concept and labelled != "security":
        return concept.nature
    return labelled or "correctness"
