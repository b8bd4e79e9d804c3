"""The core types: what reviewers said, and what triage made of it.

`Finding` and `Run` are stored in merged SARIF under their camel-cased field names, so a field may be
added (with a default) but never renamed or removed.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

Severity = Literal["critical", "high", "medium", "low"]
Nature = Literal["security", "correctness", "performance", "style"]
Classification = Literal["AGREE", "CHALLENGE", "COMPLEMENT"]
Status = Literal["ok", "partial", "skipped", "failed"]
Scope = Literal["all", "diff", "files"]
FilterMode = Literal["new", "added", "context", "file", "all"]
HiddenReason = Literal[
    "suppressed",
    "passed",
    "absent",
    "invalid",
    "missing_file",
    "out_of_scope",
    "below_severity",
    "below_confidence",
    "below_agreement",
    "resolved",
    "ignored",
    "dismissed",
    "baseline",
]
_Position = Annotated[int, Meta(ge=1)] | None

WEIGHTS: Final[dict[Severity, int]] = {"critical": 4, "high": 3, "medium": 2, "low": 1}
DEFAULT_CONFIDENCE: Final = 0.7
# Within a code scanning category, one upload replaces another.
DEFAULT_CATEGORY: Final = "revsynth"
# AI reviewers that name no engine all count as this one, so that they cannot confirm each other.
UNNAMED_ENGINE: Final = "ai"
_KNOWN_ENGINE = re.compile(
    r"(claude|codex|gemini|opencode|copilot|cursor|gpt|qwen|llama|mistral|deepseek|grok)(?![a-z])",
    re.IGNORECASE,
)


class _Record(Struct, frozen=True, omit_defaults=True, rename="camel", gc=False):
    pass


class Location(_Record, frozen=True):
    """Lines and columns start at 1; columns count code points; `end_column` is exclusive."""

    file: str
    line: _Position = None
    column: _Position = None
    end_line: _Position = None
    end_column: _Position = None
    message: str | None = None


class Edit(_Record, frozen=True):
    """Replace `location` with `text`. Without columns, that is whole lines less the last line break."""

    location: Location
    text: str
    # These are the whole lines under `location` as they were reviewed, or a digest of them (`source/snippets.py`).
    # It is None if the file was not at hand.
    before: str | None = None


class Fix(_Record, frozen=True):
    """A tool's repair. All its edits address the unmodified file."""

    description: str
    edits: tuple[Edit, ...]
    # The tool vouches that applying it keeps the program's meaning.
    exact: bool = False


class Surroundings(Struct, frozen=True, array_like=True, gc=False):
    """Where a line stands in the code, in terms that outlast moves and formatters.

    Code is only kept as digests, since it may hold a secret. A digest of 0 means that there is no such code.
    """

    # This names the enclosing definitions, as in "View.post". It is empty at the top level.
    scope: str
    statement: int
    line: int
    # These are the previous and the next statement of the same scope.
    before: int
    after: int
    # This covers the enclosing definition less its name. It is 0 if the file has another like it.
    definition: int
    # Each word of the statement sets one bit, so that an edit can be told from other code.
    words: int
    # The scope holds this many equal statements, and this one comes after `occurrence` of them.
    copies: int
    occurrence: int
    # Another scope of the file holds an equal statement.
    has_twin: bool


class Finding(_Record, frozen=True):
    """One reviewer's claim."""

    reviewer: str
    engine: str
    description: str
    severity: Severity = "medium"
    confidence: Annotated[float, Meta(ge=0, le=1)] = DEFAULT_CONFIDENCE
    file: str | None = None
    line: _Position = None
    column: _Position = None
    end_line: _Position = None
    end_column: _Position = None
    # `rule` belongs to this linter, named in lower case. It is None for an AI reviewer's finding.
    tool: str | None = None
    rule: str | None = None
    id: str | None = None
    # This is the source line as it was reviewed, stripped and shortened.
    code: str | None = None
    # This is an AI reviewer's own word for the severity. Only findings that have one can be in dispute.
    judgement: str | None = None
    category: str | None = None
    title: str | None = None
    impact: str | None = None
    advice: str | None = None
    fix_code: str | None = None
    fix_code_language: str | None = None
    attack_example: str | None = None
    attack_example_language: str | None = None
    performance_impact: str | None = None
    learning: str | None = None
    # An AI reviewer says that it is talking about this code.
    quote: str | None = None
    help_url: str | None = None
    references: tuple[str, ...] = ()
    cwes: tuple[int, ...] = ()
    fixes: tuple[Fix, ...] = ()
    related: tuple[Location, ...] = ()
    flows: tuple[tuple[Location, ...], ...] = ()
    # A dependency finding is about this package, and about one advisory under all the ids that it has.
    package: str | None = None
    advisories: tuple[str, ...] = ()
    # A bot posted it on a pull request. It is about the whole change, wherever the bot anchored it.
    is_posted: bool = False
    # This links to the comment or alert that it was read from.
    url: str | None = None
    # The code that it was posted on has changed since, so its line may be wrong.
    is_outdated: bool = False
    # In a notebook, this is the cell, counting all cells, and the line in it.
    cell: _Position = None
    cell_line: _Position = None
    # These are the lines that `fix_code` replaces, in the form of `Edit.before`.
    before: str | None = None
    # The code that it quotes is nowhere in its file, so it cannot block.
    is_misquoted: bool = False
    # `check` records these, so that the finding can be recognised after its file has changed.
    surroundings: Surroundings | None = None
    # The base of the change had it too. This says how it was recognised there.
    why_old: str | None = None
    # If this is set, the finding is hidden whatever the merge's options are.
    hidden: HiddenReason | None = None


class Run(_Record, frozen=True):
    """One run of one reviewer: how it went, how much it covered and what it found."""

    reviewer: str
    engine: str
    status: Status = "ok"
    reason: str | None = None
    # Its failure is only a warning.
    optional: bool = False
    # `check` gave it this much. It is None for output that was produced elsewhere.
    scope: Scope | None = None
    # With (i, n), it saw only the i-th of n shares of the files.
    shard: tuple[int, int] | None = None
    missing_tests: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    # Messages name this input. It is never stored, since reports would then depend on file names.
    source: str | None = None


class Issue(Struct, frozen=True, gc=False):
    """Findings that say the same thing. The first member, the most confident, leads."""

    members: tuple[Finding, ...]
    severity: Severity
    confidence: float
    classification: Classification
    nature: Nature
    # This is a concept or a linter's rule, so no model wrote it. It is empty if neither is known.
    topic: str
    fingerprint: str
    hidden: HiddenReason | None = None
    # This says more of why it is hidden: a dismissal's reason, or how it was recognised as old.
    why_hidden: str | None = None

    @property
    def lead(self) -> Finding:
        return self.members[0]

    @property
    def anchor(self) -> Finding:
        """The member whose line identifies the issue, whoever leads."""
        return self.members[0] if len(self.members) == 1 else anchor_of(self.members)

    @property
    def file(self) -> str | None:
        return self.members[0].file

    @property
    def line(self) -> int | None:
        return self.members[0].line

    @property
    def priority(self) -> float:
        return _priority(self.severity, self.confidence)

    @property
    def description(self) -> str:
        """The most detailed of the members' descriptions."""
        if len(self.members) == 1:
            return self.members[0].description
        return max((member.description for member in self.members), key=len)

    @property
    def title(self) -> str | None:
        return next((member.title for member in self.members if member.title), None)

    @property
    def advice(self) -> str | None:
        offered = (member.advice for member in self.members)
        return next(filter(None, (*offered, *(fix.description for fix in self.fixes))), None)

    @property
    def help_url(self) -> str | None:
        return next((member.help_url for member in self.members if member.help_url), None)

    @property
    def fixes(self) -> tuple[Fix, ...]:
        return tuple(dict.fromkeys(fix for member in self.members for fix in member.fixes))

    @property
    def flagged_by(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(member.reviewer for member in self.members))

    @property
    def engines(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(member.engine for member in self.members))


class Review(Struct, frozen=True):
    """The result of a merge. No finding is dropped: each is in one of the shown or hidden issues."""

    # These come without their findings, which are in the issues.
    runs: tuple[Run, ...]
    issues: tuple[Issue, ...]
    hidden: tuple[Issue, ...]

    def findings(self) -> Iterator[Finding]:
        return (member for issue in (*self.issues, *self.hidden) for member in issue.members)


def has_run(run: Run) -> bool:
    return run.status in ("ok", "partial")


def nobody_ran(runs: Sequence[Run]) -> bool:
    return not any(map(has_run, runs)) and not all(run.optional for run in runs)


def engine_leading(*names: str) -> str | None:
    """The first known AI engine whose name starts one of `names`."""
    return next((match[1].lower() for name in names if (match := _KNOWN_ENGINE.match(name))), None)


def anchor_of(members: tuple[Finding, ...]) -> Finding:
    """A linter's line is exact where a model's is a guess; the first line breaks ties."""
    return min(members, key=_exactness)


def _exactness(f: Finding) -> tuple[bool, bool, bool, int, int, str, str, str]:
    lacks = (f.tool is None, f.file is None, f.line is None)
    return *lacks, f.line or 0, f.column or 0, f.reviewer, f.description, f.file or ""


@lru_cache(maxsize=1024)  # Rounding is slow, and few values occur.
def _priority(severity: Severity, confidence: float) -> float:
    return round(WEIGHTS[severity] * confidence, 2)
