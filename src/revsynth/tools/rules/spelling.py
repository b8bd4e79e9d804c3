"""Spot typos in the names under `[rules]`. Any tool and rule may exist, so only a near miss is suspect."""

import re
from collections.abc import Collection, Mapping, Sequence

from rapidfuzz.distance import OSA

from revsynth.config import RuleSettings
from revsynth.model import Run
from revsynth.tools.rules.names import canonical, is_glob, split_name
from revsynth.tools.rules.table import table_of, tools

# A rule that is newer than the tables is one digit from an older one.
_NUMBERED = re.compile(r"[A-Z]+\d+")


def misspellings(settings: Mapping[str, RuleSettings], runs: Sequence[Run]) -> dict[str, str]:
    """Each name that nobody reported and that is one typo from a known one, with that one."""
    reviewers = {run.reviewer.lower() for run in runs}
    reported = {(finding.tool, finding.rule) for run in runs for finding in run.findings}
    meant = {}
    for name in (each for key, own in settings.items() for each in (key, own.same_as) if each):
        spelled, rule = split_name(name)
        tool = canonical(spelled, rule)[0]
        if (spelled, rule) in reported:
            continue
        if table := table_of(tool):
            if not _NUMBERED.fullmatch(rule) and (
                near := _one_typo_from(rule, {*table.rules, *table.aliases})
            ):
                meant[name] = f"{spelled}/{near}"
        elif tool not in reviewers and (near := _one_typo_from(tool, tools())):
            meant[name] = f"{near}/{rule}"
    return meant


def _one_typo_from(word: str, known: Collection[str]) -> str | None:
    if word in known or is_glob(word):
        return None
    typos, nearest = min((OSA.distance(word.lower(), each.lower()), each) for each in known)
    return nearest if typos <= 1 else None
