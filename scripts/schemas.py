"""Write schemas/ from the types that read and write each format: python -m scripts.schemas"""

import json
from pathlib import Path

from pydantic import TypeAdapter

from revsynth.config import Config
from revsynth.converters.review_shapes import ReviewOutput, TeamOutput
from revsynth.crossengine import planning, research, review, shapes
from revsynth.pull_request.curated_report import CuratedReport
from revsynth.reports.json_report import Report

FOLDER = Path(__file__).resolve().parents[1] / "schemas"
TYPES = {
    "configuration": Config,
    "input-review": ReviewOutput,
    "input-team": TeamOutput,
    "input-research": shapes.ResearchAnswer,
    "input-planning": shapes.PlanningAnswer,
    "input-context": shapes.Context,
    "report": Report,
    "report-curated": CuratedReport,
    "report-cross-review": review.ReviewReport,
    "report-cross-research": research.ResearchReport,
    "report-cross-planning": planning.PlanningReport,
}


def schemas() -> dict[str, str]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        f"{name}.json": json.dumps(dialect | TypeAdapter(kind).json_schema(), indent=2) + "\n"
        for name, kind in TYPES.items()
    }


if __name__ == "__main__":
    for name, text in schemas().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
