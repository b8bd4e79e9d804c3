"""AI reviewers' findings: one answer, a team's answers, or a bare list.

Codex's review JSON and claude-code-security-review differ only in their keys (see `review_shapes.py`).
"""

import re
from typing import TYPE_CHECKING

from msgspec.structs import replace

from revsynth.converters.source import Source
from revsynth.locator import Place
from revsynth.model import DEFAULT_CONFIDENCE, Finding, Run, Status
from revsynth.values import (
    Json,
    as_confidence,
    as_list,
    as_number,
    as_object,
    as_objects,
    as_severity,
    as_text,
    cwes_in,
)

if TYPE_CHECKING:
    from revsynth.converters.review_shapes import ReviewFinding, ReviewOutput

_TEXT_KEYS = {"description", "issue", "title", "body", "message", "summary", "comment", "problem"}
_FINDING_KEYS = {"file", "path", "line", "line_start", "severity", "confidence", "code_location"}
_PRIORITY_TAG = re.compile(r"\[(P[0-3])\]\s*")
_LINES = re.compile(
    r"(?:lines?\s*|L)?(\d{1,9})(?:\.0)?(?:\s*(?:-|\u2013|to|\.\.)\s*L?(\d{1,9}))?", re.IGNORECASE
)
_LINE_IN_PATH = re.compile(r"(.+?)(?::|#L)(\d{1,9}(?:-L?\d{1,9})?)(?::\d+)?")


def detect(content: object) -> bool:
    output = as_object(content)
    if output.keys() & {"findings", "reviewers"} or _skip_marker(output) or _error_of(output):
        return True
    return content == [] or any(_is_finding(item) or "findings" in item for item in as_objects(content))


def convert(content: object, source: Source) -> list[Run]:
    if answers := [item for item in as_objects(content) if "findings" in item]:
        return [run for answer in answers for run in convert(answer, source)]
    output = _as_output(content)
    team = as_object(output.get("reviewers"))
    if not team or _skip_marker(output):
        return _runs(output, source.stem, source)
    shared = {"engine": output.get("engine")}
    return [run for name, answer in team.items() for run in _runs(shared | _as_output(answer), name, source)]


def _is_finding(item: Json) -> bool:
    keys = {key.lower() for key in item}
    return bool(keys & _TEXT_KEYS and keys & _FINDING_KEYS) or "description" in keys or "issue" in keys


def _as_output(content: object) -> Json:
    return {"findings": content} if isinstance(content, list) else as_object(content)


def _skip_marker(output: Json) -> str | None:
    texts = (as_text(output.get(key)) or "" for key in ("status", "summary"))
    return next((text for text in texts if text.lower().startswith("skipped")), None)


def _error_of(output: Json) -> str | None:
    error = as_object(output.get("metadata")).get("error") or output.get("error")
    status = as_text(output.get("status")) or ""
    if error:
        return as_text(error) or as_text(as_object(error).get("message")) or "it reported an error"
    return status if status.lower().startswith(("fail", "error", "timed out", "timeout")) else None


def _runs(output: Json, default_name: str, source: Source) -> list[Run]:
    from revsynth.converters.review_shapes import ReviewOutput

    items = output.get("findings")
    answer = ReviewOutput.model_validate(
        output | {"findings": [items] if as_object(items) else as_list(items)}
    )
    reviewer = answer.agent or default_name
    run = Run(reviewer, (answer.engine or "").lower() or source.engine_for(reviewer))
    if marker := _skip_marker(output):
        return [replace(run, status="skipped", reason=marker)]
    error = _error_of(output) or (None if isinstance(items, list | dict) else "it has no list of findings")
    status: Status = "failed" if error else "ok"
    on_percent_scale = _is_percent_scale(answer, as_objects(items))
    findings = tuple(_finding(item, answer, reviewer, on_percent_scale, source) for item in answer.findings)
    return [replace(run, status=status, reason=error, findings=findings, missing_tests=answer.missing_tests)]


def _is_percent_scale(answer: "ReviewOutput", items: list[Json]) -> bool:
    """The shapes that say `issue` count to 100, unless the reviewer's other values show otherwise."""
    numbers = [
        number for item in answer.findings if (number := as_number(item.confidence)) not in (None, 0, 1)
    ]
    return max(filter(None, numbers)) > 1 if numbers else any("issue" in item for item in items)


def _finding(
    item: "ReviewFinding", answer: "ReviewOutput", name: str, percent: bool, source: Source
) -> Finding:
    reviewer = item.reviewer or name
    tag = _PRIORITY_TAG.match(item.title or "")
    title = (item.title or "")[tag.end() if tag else 0 :] or None
    priority = f"P{item.priority}" if item.priority in ("0", "1", "2", "3") else item.priority
    word = next((word for word in (item.severity, priority, tag and tag[1]) if as_severity(word)), None)
    confidence = as_confidence(item.confidence, percent_scale=percent)
    description = item.description or title
    return Finding(
        reviewer,
        (item.engine or answer.engine or "").lower() or source.engine_for(reviewer),
        description or "",
        as_severity(word) or "medium",
        DEFAULT_CONFIDENCE if confidence is None else confidence,
        id=item.id,
        judgement=word or None,
        category=item.category,
        title=None if title == description else title,
        impact=item.why_it_matters,
        advice=item.fix,
        fix_code=item.fix_code,
        fix_code_language=item.fix_code_language,
        attack_example=item.attack_example,
        attack_example_language=item.attack_example_language,
        performance_impact=item.performance_impact,
        learning=item.learning,
        quote=item.quote,
        references=item.references,
        cwes=cwes_in(
            item.cwe, item.cwe and f"CWE-{item.cwe}", item.category, title, description, *item.references
        ),
        hidden=None if description else "invalid",
        **_place(item, source),
    )


def _place(item: "ReviewFinding", source: Source) -> Place:
    path, lines = (item.file or "").strip("`"), str(item.line).strip()
    if inside := _LINE_IN_PATH.fullmatch(path):
        path, lines = inside[1], lines if item.line else inside[2]
    span = _LINES.match(lines)
    first, last = span.groups() if span else (None, None)
    return source.locator.place(source.locator.file(path), first, None, item.end_line or last)
