"""The research report: which facts have a source, which are guesses, and which the engines dispute."""

from collections import Counter
from typing import Literal, NamedTuple, NotRequired

from typing_extensions import TypedDict

from revsynth.crossengine.answers import Answer, distinct_answers
from revsynth.crossengine.heading import Heading, heading
from revsynth.crossengine.shapes import LEVELS, Context, Level, ResearchAnswer
from revsynth.crossengine.statements import Claim, Statement, claims_of
from revsynth.model import Classification

FactStatus = Literal["confirmed", "hypothesis", "disputed"]


class FactSource(TypedDict):
    engine: str
    url: NotRequired[str]
    note: NotRequired[str]


class Quotation(TypedDict):
    engine: str
    text: str


class FactRow(TypedDict):
    """`fact` is the most detailed wording that has a source; `wordings` are all of them."""

    fact: str
    classification: Classification
    status: FactStatus
    confidence: Level
    crossValidated: bool
    sources: list[FactSource]
    contradiction: str | None
    reason: str | None
    wordings: list[Quotation]


class ResearchSummary(TypedDict):
    totalFacts: int
    confirmed: int
    hypotheses: int
    disputed: int


class ResearchReport(Heading):
    """`contradictions` are those that an engine itself met among its sources."""

    mode: Literal["research"]
    findings: list[FactRow]
    contradictions: list[Quotation]
    summary: ResearchSummary


class _Said(NamedTuple):
    engine: str
    text: str
    urls: list[str]
    confidence: Level


def research_report(answers: list[Answer[ResearchAnswer]], context: Context) -> ResearchReport:
    contents = distinct_answers(answers)
    facts = [
        _Said(engine, each.fact, each.urls, each.confidence or content.confidence or "medium")
        for engine, content in contents
        for each in content.findings
        if each.fact
    ]
    rows = [_row(claim, facts) for claim in claims_of([Statement(f.engine, f.text) for f in facts])]
    statuses = Counter(row["status"] for row in rows)
    return {
        "mode": "research",
        **heading((answer.run for answer in answers), context),
        "findings": rows,
        "contradictions": [
            {"engine": engine, "text": text}
            for engine, content in contents
            for text in content.contradictions
        ],
        "summary": {
            "totalFacts": len(rows),
            "confirmed": statuses["confirmed"],
            "hypotheses": statuses["hypothesis"],
            "disputed": statuses["disputed"],
        },
    }


def _row(claim: Claim, facts: list[_Said]) -> FactRow:
    said = [facts[place] for place in claim.places]
    sourced = [each for each in said if each.urls]
    is_agreed = len(claim.engines) > 1 and not claim.rivals
    step = max(LEVELS.index(each.confidence) for each in sourced or said) + (is_agreed and bool(sourced))
    who = (
        f"{' and '.join(sorted(claim.engines))} agree" if len(claim.engines) > 1 else f"{said[0].engine}-only"
    )
    objections = [
        f"{' and '.join(sorted(rival.engines))} stated {how}: {_wording(rival, facts)}"
        for rival, how in claim.rivals
    ]
    return {
        "fact": _wording(claim, facts),
        "classification": "CHALLENGE" if claim.rivals else "AGREE" if is_agreed else "COMPLEMENT",
        "status": "disputed" if claim.rivals else "confirmed" if sourced else "hypothesis",
        "confidence": LEVELS[min(step, len(LEVELS) - 1)],
        "crossValidated": is_agreed,
        "sources": _sources(said),
        "contradiction": "\n".join(objections) or None,
        "reason": None if sourced else f"{who}, no web citation",
        "wordings": [{"engine": engine, "text": text} for engine, text in dict.fromkeys(s[:2] for s in said)],
    }


def _wording(claim: Claim, facts: list[_Said]) -> str:
    return max((facts[place] for place in claim.places), key=lambda f: (bool(f.urls), len(f.text))).text


def _sources(said: list[_Said]) -> list[FactSource]:
    cited = dict.fromkeys((url, each.engine) for each in said for url in each.urls)
    sources: list[FactSource] = [{"url": url, "engine": engine} for url, engine in cited]
    for engine in sorted({each.engine for each in said} - {engine for _, engine in cited}):
        sources.append({"engine": engine, "note": "training data"})
    return sources
