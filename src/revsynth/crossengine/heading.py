"""What every cross-engine report has besides its own content."""

from collections.abc import Iterable

from typing_extensions import TypedDict

from revsynth.crossengine.shapes import Context
from revsynth.model import Run, Status

FORMAT_VERSION = 1


class EngineRun(TypedDict):
    engine: str
    status: Status
    reason: str | None


class Heading(TypedDict):
    version: int
    topic: str | None
    runs: list[EngineRun]


def heading(runs: Iterable[Run], context: Context) -> Heading:
    distinct = sorted({(run.engine, run.status, run.reason or "") for run in runs})
    return {
        "version": FORMAT_VERSION,
        "topic": context.topic,
        "runs": [
            {"engine": engine, "status": status, "reason": why or None} for engine, status, why in distinct
        ],
    }
