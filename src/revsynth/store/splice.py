"""Take some files' results out of merged SARIF, and put new ones in, without reading the rest in full.

Triage of one file never depends on another, so a small check need not pay for a large project.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from msgspec import MsgspecError, Raw, Struct, field, json
from msgspec.structs import replace

from revsynth.sarif import own
from revsynth.system.values import Json
from revsynth.triage.rank import Rank, rank_of


class _Result(NamedTuple):
    rank: Rank
    file: str | None
    rule_id: str
    raw: Raw


class Remainder(Struct, frozen=True):
    """Results that were set aside, as they were written, and their rules by id."""

    results: Sequence[_Result] = ()
    rules: Json = field(default_factory=dict)


class _Log:
    def __init__(self, data: bytes) -> None:
        self._log = own.read_log(data)
        [self._run] = self._log.runs or []
        if self._run.results is None:
            raise ValueError("it has no results")
        self.rules = {rule["id"]: rule for rule in self._run.driver.get("rules", ())}
        self.results = list(map(_placed, self._run.results))

    def holding(self, results: Sequence[_Result], rules: Json) -> bytes:
        used = sorted({result.rule_id for result in results} & rules.keys())
        tool = self._run.tool | {"driver": self._run.driver | {"rules": [rules[name] for name in used]}}
        run = replace(self._run, tool=tool, results=[result.raw for result in results])
        return json.encode(replace(self._log, runs=[run])) + b"\n"


def split(data: bytes, is_wanted: Callable[[str | None], bool]) -> tuple[bytes, Remainder]:
    """A log with the results of the wanted files, and the others. One that we did not write stays whole."""
    try:
        log = _Log(data)
    except (MsgspecError, LookupError, TypeError, ValueError, RecursionError):
        return data, Remainder()
    is_wanted = cache(is_wanted)
    wanted: list[_Result] = []
    others: list[_Result] = []
    for result in log.results:
        (wanted if is_wanted(result.file) else others).append(result)
    return log.holding(wanted, log.rules), Remainder(others, log.rules)


def joined(data: bytes, remainder: Remainder) -> bytes:
    if not remainder.results:
        return data
    log = _Log(data)
    results = sorted([*remainder.results, *log.results], key=lambda result: result.rank)
    return log.holding(results, log.rules | remainder.rules)


def _placed(raw: Raw) -> _Result:
    result = own.read_result_place(raw)
    if (entry := result.entry) is None:
        raise ValueError("another program added a result")
    lead, fingerprint = entry.members[0], result.partial_fingerprints.ours
    engines = len({member.engine for member in entry.members})
    rank = rank_of(entry.priority, entry.severity, lead.file, lead.line, lead.column, fingerprint, engines)
    return _Result(rank, lead.file, result.rule_id, raw)
