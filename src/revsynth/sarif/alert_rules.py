"""The rules of merged SARIF, which code scanning uses to name, rate and follow alerts."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import sarif_om

from revsynth.model import WEIGHTS, Issue, Severity
from revsynth.sarif import nodes

# Inside GitHub's bands, and never exactly 9.0, which its documentation leaves between two.
_SECURITY_SCORES: dict[Severity, str] = {"critical": "9.5", "high": "8.0", "medium": "5.5", "low": "2.0"}
_PROBLEM_SEVERITIES = {"error": "error", "warning": "warning", "note": "recommendation"}
_MOST_CWE_TAGS = 8
_LONGEST_TOPIC = 200


def rule_ids(issues: Sequence[Issue], project_file: str) -> list[str]:
    """One for each issue. No model's words go into it, and it does not depend on which member leads.

    Code scanning folds results that share a rule, a path and a line, so further ones get a number.
    """
    ids = [_base_id(issue) for issue in issues]
    places = [
        (rule_id, issue.file or project_file, issue.anchor.line or 1)
        for rule_id, issue in zip(ids, issues, strict=True)
    ]
    crowded = {place for place, count in Counter(places).items() if count > 1}
    seen = Counter[object]()
    contested = (i for i, place in enumerate(places) if place in crowded) if crowded else ()
    for i in sorted(contested, key=lambda i: (issues[i].anchor.column or 0, issues[i].fingerprint)):
        seen[places[i]] += 1
        if seen[places[i]] > 1:
            ids[i] += f".{seen[places[i]]}"
    return ids


def descriptors(issues: Sequence[Issue], ids: Sequence[str]) -> list[Any]:
    by_rule: dict[str, list[Issue]] = {}
    for issue, rule_id in zip(issues, ids, strict=True):
        by_rule.setdefault(rule_id, []).append(issue)
    return [_descriptor(rule_id, by_rule[rule_id]) for rule_id in sorted(by_rule)]


def _base_id(issue: Issue) -> str:
    topic = issue.topic[:_LONGEST_TOPIC] or "review"
    # All results of a rule share its `security-severity`.
    return f"{topic}/{issue.severity}" if issue.nature == "security" else topic


def _descriptor(rule_id: str, issues: list[Issue]) -> Any:
    worst = max(issues, key=lambda issue: WEIGHTS[issue.severity])
    summary = _summary(worst.topic[:_LONGEST_TOPIC])
    reviewers = ", ".join(sorted({member.reviewer for issue in issues for member in issue.members}))
    help_url = next(filter(None, (issue.help_url for issue in issues)), None)
    explanation = f"{summary}. Reported by {reviewers}."[:1000]
    cwes = sorted({cwe for issue in issues for member in issue.members for cwe in member.cwes})
    level = nodes.LEVELS[worst.severity]
    properties: dict[str, object] = {
        "tags": [worst.nature, *(f"external/cwe/cwe-{cwe:03}" for cwe in cwes[:_MOST_CWE_TAGS])],
        "problem.severity": _PROBLEM_SEVERITIES[level],
    }
    if worst.nature == "security":
        properties["security-severity"] = _SECURITY_SCORES[worst.severity]
    return sarif_om.ReportingDescriptor(
        id=rule_id,
        short_description=nodes.text(summary),
        full_description=nodes.text(explanation),
        help=nodes.text(f"{explanation} See {help_url}" if help_url else explanation),
        help_uri=help_url,
        default_configuration={"level": level},
        properties=properties,
    )


def _summary(topic: str) -> str:
    tool, is_rule, rule = topic.partition("/")
    if is_rule:
        return f"{tool} {rule}"
    return topic.replace("-", " ").capitalize() or "Review finding"
