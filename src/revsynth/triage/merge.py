"""Make issues out of groups of findings."""

from collections import Counter
from hashlib import blake2b

import msgspec

from revsynth.model import WEIGHTS, Classification, Finding, Issue, Severity, anchor_of
from revsynth.triage.subject import Subjects

_FINGERPRINT_BYTES = 8


def issues_of(groups: list[list[Finding]], subjects: Subjects, boost: float) -> list[Issue]:
    """The issues of one file. Those that look alike are told apart by their order in it."""
    led = [
        (group[0],) if len(group) == 1 else tuple(sorted(group, key=_most_confident_first))
        for group in groups
    ]
    anchored = sorted(((anchor_of(members), members) for members in led), key=_in_file_order)
    issues, occurrences = [], Counter[str]()
    for anchor, members in anchored:
        topic, nature = subjects.of(members)
        identity = f"{anchor.file or ''}\0{topic}\0{_essence(anchor, topic)}"
        occurrences[identity] += 1
        digest = blake2b(f"{identity}\0{occurrences[identity]}".encode(), digest_size=_FINGERPRINT_BYTES)
        issues.append(
            Issue(members, *_verdict(members, boost), nature, topic, digest.hexdigest(), anchor.hidden)
        )
    return issues


def judgements(members: tuple[Finding, ...]) -> dict[str, Severity]:
    """The highest severity that each engine chose. A linter's level is no choice."""
    judged = sorted((member for member in members if member.judgement), key=lambda m: WEIGHTS[m.severity])
    return {member.engine: member.severity for member in judged}


def _verdict(members: tuple[Finding, ...], boost: float) -> tuple[Severity, float, Classification]:
    lead = members[0]
    if len(members) == 1:
        return lead.severity, lead.confidence, "COMPLEMENT"
    severity = max((member.severity for member in members), key=WEIGHTS.__getitem__)
    further_engines = len({member.engine for member in members}) - 1
    if not further_engines:
        return severity, lead.confidence, "COMPLEMENT"
    if len(set(judgements(members).values())) > 1:
        return severity, lead.confidence, "CHALLENGE"
    return severity, round(min(1.0, lead.confidence + boost * further_engines), 4), "AGREE"


def _essence(anchor: Finding, topic: str) -> str:
    """The code, which outlasts moves and rewording. Without it, the words are all there is."""
    if anchor.code:
        return "".join(anchor.code.split())
    return "" if topic and not anchor.tool else " ".join(anchor.description.lower().split())


def _most_confident_first(finding: Finding) -> tuple[float, int, bytes]:
    return -finding.confidence, -WEIGHTS[finding.severity], msgspec.json.encode(finding)


def _in_file_order(pair: tuple[Finding, tuple[Finding, ...]]) -> tuple[int, int]:
    return pair[0].line or 0, pair[0].column or 0
