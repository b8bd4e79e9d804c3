"""Take some files' results out of merged SARIF, and put new ones in, without reading the rest in full.

Triage of one file never depends on another, so a small check need not pay for a large project.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Annotated

from msgspec import Meta, MsgspecError, Raw, Struct, field, json

from revsynth.model import Severity
from revsynth.sarif.merged import FINGERPRINT_KEY
from revsynth.triage.rank import Rank, rank_of
from revsynth.values import Json


class _Node(Struct, frozen=True, rename="camel", gc=False):
    pass


class _Member(_Node, frozen=True):
    file: str | None = None
    line: int = 0
    column: int = 0


class _Verdict(_Node, frozen=True):
    priority: float
    severity: Severity
    members: Annotated[tuple[_Member, ...], Meta(min_length=1)]


class _Properties(_Node, frozen=True):
    revsynth: _Verdict


class _Fingerprints(_Node, frozen=True):
    ours: str = field(name=FINGERPRINT_KEY)


class _Gist(_Node, frozen=True):
    """As much of a result as it takes to place it."""

    rule_id: str
    partial_fingerprints: _Fingerprints
    properties: _Properties


_Result = tuple[_Gist, Raw]


class Remainder(Struct, frozen=True):
    """Results that were set aside, as they were written, and their rules by id."""

    results: Sequence[_Result] = ()
    rules: Json = field(default_factory=dict)


class _Log:
    def __init__(self, data: bytes) -> None:
        self._top = json.decode(data, type=dict[str, Raw])
        [self._run] = json.decode(self._top["runs"], type=tuple[dict[str, Raw]])
        self._tool = json.decode(self._run["tool"], type=Json)
        self.rules = {rule["id"]: rule for rule in self._tool["driver"].get("rules", ())}
        gist_of = json.Decoder(_Gist).decode
        self.results = [(gist_of(raw), raw) for raw in json.decode(self._run["results"], type=list[Raw])]

    def holding(self, results: Sequence[_Result], rules: Json) -> bytes:
        used = sorted({gist.rule_id for gist, _ in results} & rules.keys())
        tool = self._tool | {"driver": self._tool["driver"] | {"rules": [rules[name] for name in used]}}
        run: Json = self._run | {"tool": tool, "results": [raw for _, raw in results]}
        return json.encode(self._top | {"runs": [run]}) + b"\n"


def split(data: bytes, is_wanted: Callable[[str | None], bool]) -> tuple[bytes, Remainder]:
    """A log with the results of the wanted files, and the others. One that we did not write stays whole."""
    try:
        log = _Log(data)
    except (MsgspecError, LookupError, TypeError, AttributeError, ValueError, RecursionError):
        return data, Remainder()
    is_wanted = cache(is_wanted)
    wanted: list[_Result] = []
    others: list[_Result] = []
    for result in log.results:
        (wanted if is_wanted(result[0].properties.revsynth.members[0].file) else others).append(result)
    return log.holding(wanted, log.rules), Remainder(others, log.rules)


def joined(data: bytes, remainder: Remainder) -> bytes:
    if not remainder.results:
        return data
    log = _Log(data)
    return log.holding(sorted([*remainder.results, *log.results], key=_rank), log.rules | remainder.rules)


def _rank(result: _Result) -> Rank:
    gist = result[0]
    verdict, fingerprint = gist.properties.revsynth, gist.partial_fingerprints.ours
    lead = verdict.members[0]
    return rank_of(verdict.priority, verdict.severity, lead.file, lead.line, lead.column, fingerprint)
