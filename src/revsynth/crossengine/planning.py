"""The planning report: the engines' opinions of each approach, merged, and whether they pick the same."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from typing_extensions import TypedDict

from revsynth.crossengine.answers import Answer, distinct_answers
from revsynth.crossengine.heading import Heading, heading
from revsynth.crossengine.shapes import LEVELS, Context, Evaluation, Level, PlanningAnswer, as_index, by_index
from revsynth.crossengine.statements import Statement, without_repeats
from revsynth.model import Classification

Agreement = Literal["full", "partial", "none"]


class Opinion(TypedDict):
    feasibility: Level | None
    risks: list[str]
    strengths: list[str]


class MergedOpinion(Opinion):
    classification: Classification
    crossValidated: bool


class Approach(TypedDict):
    """`evaluations` has every engine's opinion, Claude's and Codex's among them."""

    index: int
    name: str
    claudeEval: Opinion | None
    codexEval: Opinion | None
    evaluations: dict[str, Opinion]
    merged: MergedOpinion


class Recommendation(TypedDict):
    approachIndex: int | None
    confidence: Level
    reason: str
    dissent: str | None
    crossValidated: bool


class PlanningSummary(TypedDict):
    agreement: Agreement
    uniqueRisksFromClaude: int
    uniqueRisksFromCodex: int
    uniqueStrengthsFromClaude: int
    uniqueStrengthsFromCodex: int
    uniqueRisksByEngine: dict[str, int]
    uniqueStrengthsByEngine: dict[str, int]


class PlanningReport(Heading):
    mode: Literal["planning"]
    approaches: list[Approach]
    recommendation: Recommendation
    summary: PlanningSummary


class _Pick(NamedTuple):
    engine: str
    approach: int | None
    reason: str | None


def planning_report(answers: list[Answer[PlanningAnswer]], context: Context) -> PlanningReport:
    contents = distinct_answers(answers)
    evaluations: dict[int, dict[str, list[Evaluation]]] = defaultdict(lambda: defaultdict(list))
    names = {index: each.name for index, each in by_index(context.approaches) if each.name}
    for engine, content in reversed(contents):
        for index, each in by_index(content.evaluations):
            evaluations[index][engine].append(each)
            names |= {index: each.name} if each.name else {}
    picks = [_Pick(engine, _preferred(content, names), content.reason) for engine, content in contents]
    unique_risks, unique_strengths = Counter[str](), Counter[str]()
    approaches: list[Approach] = []
    for index in sorted(evaluations.keys() | {pick.approach for pick in picks if pick.approach is not None}):
        opinions = {engine: _opinion(given) for engine, given in sorted(evaluations[index].items())}
        approaches.append(
            {
                "index": index,
                "name": names.get(index, f"Approach {index}"),
                "claudeEval": opinions.get("claude"),
                "codexEval": opinions.get("codex"),
                "evaluations": opinions,
                "merged": _merged(index, opinions, picks, unique_risks, unique_strengths),
            }
        )
    agreement = _agreement(picks, approaches)
    return {
        "mode": "planning",
        **heading((answer.run for answer in answers), context),
        "approaches": approaches,
        "recommendation": _recommendation(picks, agreement),
        "summary": {
            "agreement": agreement,
            "uniqueRisksFromClaude": unique_risks["claude"],
            "uniqueRisksFromCodex": unique_risks["codex"],
            "uniqueStrengthsFromClaude": unique_strengths["claude"],
            "uniqueStrengthsFromCodex": unique_strengths["codex"],
            "uniqueRisksByEngine": dict(sorted(unique_risks.items())),
            "uniqueStrengthsByEngine": dict(sorted(unique_strengths.items())),
        },
    }


def _preferred(content: PlanningAnswer, names: dict[int, str]) -> int | None:
    own = [(index, each.name or "") for index, each in by_index(content.evaluations)]
    wanted = (content.preferred or "").casefold()
    named = (index for index, name in (*own, *names.items()) if wanted and name.casefold() == wanted)
    return next(named, as_index(wanted))


def _opinion(evaluations: list[Evaluation]) -> Opinion:
    """One engine may have answered more than once."""
    return {
        "feasibility": _lowest(each.feasibility for each in evaluations),
        "risks": list(dict.fromkeys(risk for each in evaluations for risk in each.risks)),
        "strengths": list(dict.fromkeys(strength for each in evaluations for strength in each.strengths)),
    }


def _merged(
    index: int,
    opinions: dict[str, Opinion],
    picks: list[_Pick],
    unique_risks: Counter[str],
    unique_strengths: Counter[str],
) -> MergedOpinion:
    """Also counts the points that only one engine made."""
    risks = without_repeats([Statement(e, text) for e, each in opinions.items() for text in each["risks"]])
    strengths = without_repeats([Statement(e, t) for e, each in opinions.items() for t in each["strengths"]])
    for points, unique in ((risks, unique_risks), (strengths, unique_strengths)):
        unique.update(engine for _, engines in points if len(engines) == 1 for engine in engines)
    is_preferred = {pick.approach == index for pick in picks}
    classification: Classification
    if len({pick.engine for pick in picks}) == 1:
        classification = "COMPLEMENT"
    elif len(is_preferred) > 1 or _differ(opinions):
        classification = "CHALLENGE"
    elif True in is_preferred:
        classification = "AGREE"
    else:
        adds = len(opinions) == 1 or any(len(engines) < len(opinions) for _, engines in risks + strengths)
        classification = "COMPLEMENT" if adds else "AGREE"
    return {
        "feasibility": _lowest(each["feasibility"] for each in opinions.values()),
        "risks": [text for text, _ in risks],
        "strengths": [text for text, _ in strengths],
        "classification": classification,
        "crossValidated": classification == "AGREE",
    }


def _agreement(picks: list[_Pick], approaches: list[Approach]) -> Agreement:
    chosen = {pick.approach for pick in picks}
    if len({pick.engine for pick in picks}) < 2 or len(chosen) > 1 or None in chosen:
        return "none"
    return "partial" if any(_differ(approach["evaluations"]) for approach in approaches) else "full"


def _recommendation(picks: list[_Pick], agreement: Agreement) -> Recommendation:
    chosen = {pick.approach for pick in picks if pick.approach is not None}
    index = min(chosen) if len(chosen) == 1 else None
    is_unanimous = index is not None and all(pick.approach == index for pick in picks)
    opinions = "\n".join(dict.fromkeys(map(_in_words, picks)))
    no_pick = "The engines prefer different approaches." if chosen else "No engine prefers an approach."
    return {
        "approachIndex": index,
        "confidence": "high" if agreement == "full" else "medium" if is_unanimous else "low",
        "reason": no_pick if index is None else opinions,
        "dissent": opinions if index is None else None,
        "crossValidated": agreement != "none",
    }


def _in_words(pick: _Pick) -> str:
    choice = "no approach" if pick.approach is None else f"approach {pick.approach}"
    return f"{pick.engine} prefers {choice}" + (f": {' '.join(pick.reason.split())}" if pick.reason else ".")


def _differ(opinions: dict[str, Opinion]) -> bool:
    return len({each["feasibility"] for each in opinions.values()} - {None}) > 1


def _lowest(levels: Iterable[Level | None]) -> Level | None:
    return min(filter(None, levels), key=LEVELS.index, default=None)
