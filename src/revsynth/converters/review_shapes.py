"""The JSON that AI reviewers write. Every field is optional, and an odd value reads as absent."""

import re
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, model_validator

from revsynth.system.values import Json, as_object, as_text, as_texts

_FENCED = re.compile(r"\s*(`{3,})[\w+-]*[ \t]*\r?\n(.*?)\r?\n[ \t]*\1\s*", re.DOTALL)


def _as_code(value: object) -> str | None:
    """Keep the indentation, and drop a fence that the model added."""
    if not isinstance(value, str) or not value.strip():
        return None
    fenced = _FENCED.fullmatch(value)
    return (fenced[2] if fenced else value).strip("\r\n").rstrip()


def _as_scalar(value: object) -> object:
    if isinstance(value, list) and value:  # [10, 12] is a range of lines.
        return f"{as_text(value[0])}-{as_text(value[-1])}"
    return value if type(value) in (str, int, float) else None


def named(*names: str, default: object = None) -> Any:
    return Field(default, validation_alias=AliasChoices(*names))


Text = Annotated[str | None, BeforeValidator(as_text)]
Texts = Annotated[tuple[str, ...], BeforeValidator(as_texts)]
Code = Annotated[str | None, BeforeValidator(_as_code)]
Scalar = Annotated[int | float | str | None, BeforeValidator(_as_scalar)]


class ReviewFinding(BaseModel):
    """One finding of an AI reviewer. Only a `description` or a `title` is needed."""

    id: Text = None
    reviewer: Text = named("reviewer", "agent")
    engine: Text = None
    file: Text = named("file", "path", "file_path", "filePath", "filename", "absolute_file_path", "location")
    line: Scalar = named(
        "line",
        "line_start",
        "start_line",
        "startLine",
        "lineStart",
        "line_number",
        "lineNumber",
        "lines",
        "line_range",
        "start",
    )
    end_line: Scalar = named("endLine", "line_end", "end_line", "lineEnd", "end")
    severity: Text = named("severity", "level")
    priority: Text = None
    confidence: Scalar = named("confidence", "confidence_score", "verdict")
    category: Text = None
    cwe: Text = None
    title: Text = named("title", "short_summary")
    description: Text = named(
        "description", "issue", "body", "message", "summary", "comment", "problem", "text"
    )
    why_it_matters: Text = named("why_it_matters", "impact", "failure_scenario", "exploit_scenario")
    fix: Text = named("suggestedFix", "recommendation", "fix", "suggested_fix", "suggestion")
    fix_code: Code = None
    fix_code_language: Text = None
    attack_example: Code = None
    attack_example_language: Text = None
    performance_impact: Text = None
    learning: Text = None
    references: Texts = ()
    quote: Code = named("quote", "snippet", "code_snippet", "existing_code")

    @model_validator(mode="before")
    @classmethod
    def _flatten(cls, value: object) -> Json:
        """Lift Codex's nested location, and let an empty field yield to its other spellings."""
        item = as_object(value) or {"description": value if isinstance(value, str) else None}
        location = as_object(item.get("code_location") or item.get("location"))
        spans = (each.get(key) for each in (location, item) for key in ("line_range", "lines", "line"))
        merged = location | next(filter(None, map(as_object, spans)), {}) | item
        return {
            name: field
            for key, field in merged.items()
            if field not in (None, "") and not isinstance(field, dict)
            for name in ([key] if key.lower() in merged else [key, key.lower()])
        }


class ReviewOutput(BaseModel):
    """One AI reviewer's answer. If its `status` or `summary` starts with "skipped", it did not run."""

    agent: Text = named("agent", "reviewer")
    engine: Text = None
    status: Text = None
    summary: Text = None
    findings: list[ReviewFinding] = []
    missing_tests: Texts = named("missingTests", "missing_tests", default=())


class TeamOutput(BaseModel):
    """Several reviewers' answers, by reviewer."""

    reviewers: dict[str, ReviewOutput]
