"""What a converter knows about the input in hand."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from revsynth.engines import engine_leading
from revsynth.locator import Locator
from revsynth.model import UNNAMED_ENGINE, Edit, Finding, Fix, Run, Status


@dataclass(frozen=True)
class Source:
    locator: Locator
    # The reviewer, for formats that name none.
    stem: str
    # The engine that an envelope around the content gave away.
    envelope: str | None = None

    def engine_for(self, reviewer: str) -> str:
        """The engine of an AI reviewer that states none."""
        return engine_leading(reviewer, self.stem) or self.envelope or UNNAMED_ENGINE

    def run(self, status: Status, reason: str) -> Run:
        """A run that gave no findings, and why."""
        return Run(self.stem, self.engine_for(self.stem), status, reason)


def linter_run(tool: str, findings: Iterable[Finding], trouble: str | None = None) -> list[Run]:
    """A linter that reports trouble is partial if it gave results all the same, and failed if not."""
    checked = tuple(
        finding if finding.description else replace(finding, hidden="invalid") for finding in findings
    )
    status: Status = "ok" if trouble is None else "partial" if checked else "failed"
    return [Run(tool, tool.lower(), status, trouble, findings=checked)]


def whole_fix(description: str | None, edits: list[Edit | None], *, exact: bool) -> tuple[Fix, ...]:
    """The fix, unless one of its edits could not be placed: half a fix breaks the code."""
    if not edits or None in edits:
        return ()
    return (Fix(description or "", tuple(filter(None, edits)), exact),)


def has_records(document: object, *keys: str) -> bool:
    """Whether this is a list in which an object has all of `keys`."""
    return type(document) is list and any(type(item) is dict and item.keys() >= {*keys} for item in document)
