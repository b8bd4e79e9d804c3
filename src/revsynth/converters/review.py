"""AI reviewers' findings: one answer, a team's answers, or a bare list.

Codex's review JSON and claude-code-security-review differ only in their keys (see `review_shapes.py`).
"""

import re
from typing import TYPE_CHECKING

from msgspec.structs import replace

from revsynth.model import DEFAULT_CONFIDENCE, Finding, Run, Status
from revsynth.source.locator import Place
from revsynth.system.values import (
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
from revsynth.tools.base.output import InputSource

if TYPE_CHECKING:
    from revsynth.converters.review_shapes import ReviewFinding, ReviewOutput

_TEXT_KEYS = {"description", "issue", "title", "body", "message", "summary", "comment", "problem"}
_FINDING_KEYS = {
    "file",
    "file_path",
    "filepath",
    "filename",
    "path",
    "line",
    "line_start",
    "location",
    "code_location",
    "severity",
    "priority",
    "confidence",
    "category",
    "recommendation",
}
_PRIORITY_TAG = re.compile(r"\[(P[0-3])\]\s*")
_LINES = re.compile(
    r"(?:lines?\s*|L)?(\d{1,9})(?:\.0)?(?!\d|(?:\.\d+)?e\+)(?:\s*(?:-|\u2013|to|\.\.)\s*L?(\d{1,9}))?",
    re.IGNORECASE,
)
_BAD_ENDINGS = ("fail", "error", "timed", "timeout", "cancel", "abort", "incomplete", "truncated")
_LINE_IN_PATH = re.compile(r"(.+?)(?::|#L)(\d{1,9}(?:-L?\d{1,9})?)(?::\d+)?")


def detect(content: object) -> bool:
    output = as_object(content)
    if output.keys() & {"findings", "reviewers"}:
        return True
    if output:
        return bool(_skip_marker(output) or _error_of(output)) and not output.keys() & _FINDING_KEYS
    return any(_is_finding(item) or "findings" in item for item in as_objects(content))


def convert(content: object, source: InputSource) -> list[Run]:
    if any("findings" in item for item in as_objects(content)):
        return _several(as_list(content), source)
    output = _as_output(content)
    team = output.get("reviewers")
    if isinstance(team, list) and any("findings" in answer for answer in as_objects(team)):
        members = [(as_text(each.get("name")) or source.stem, each) for each in as_objects(team)]
    else:
        members = list(as_object(team).items())
    shared = {"engine": output.get("engine")}
    runs = [_run(shared | _as_output(answer), name, source) for name, answer in members]
    if not runs or _skip_marker(output):
        return [_run(output, source.stem, source)]
    speaks_too = output.get("findings") or _error_of(output)
    return [*runs, _run(output, source.stem, source)] if speaks_too else runs


def _several(items: list[object], source: InputSource) -> list[Run]:
    """A list of answers, perhaps with loose findings among them."""
    loose = [item for item in items if _is_finding(as_object(item))]
    answers = [item for item in items if not _is_finding(as_object(item))]
    return [_run(_as_output(each), source.stem, source) for each in ([*answers, loose] if loose else answers)]


def _is_finding(item: Json) -> bool:
    """A description alone does not tell a finding from a package's manifest."""
    keys = {key.lower() for key in item}
    has_text, has_more = (
        keys & _TEXT_KEYS,
        keys & _FINDING_KEYS or keys <= {"id", "title", "description", "issue"},
    )
    return bool(has_text and has_more) and "findings" not in keys


def _as_output(content: object) -> Json:
    if isinstance(content, str):
        return {"status": content}
    return {"findings": content} if isinstance(content, list) else as_object(content)


def _skip_marker(output: Json) -> str | None:
    texts = (as_text(output.get(key)) or "" for key in ("status", "summary"))
    return next((text for text in texts if text.lower().startswith("skipped")), None)


def _error_of(output: Json) -> str | None:
    error = as_object(output.get("metadata")).get("error") or output.get("error") or output.get("errors")
    status = as_text(output.get("status")) or ""
    if (
        error
        or output.get("is_error") is True
        or output.get("success") is False
        or output.get("type") == "error"
    ):
        causes = (error, as_object(error).get("message"), output.get("message"))
        return next(filter(None, map(as_text, causes)), "it reported an error")
    return status if status.lower().startswith(_BAD_ENDINGS) else None


def _run(output: Json, default_name: str, source: InputSource) -> Run:
    from revsynth.converters.review_shapes import ReviewOutput

    items = _items_in(output.get("findings"))
    answer = ReviewOutput.model_validate(output | {"findings": items or []})
    reviewer = answer.agent or default_name
    run = Run(reviewer, (answer.engine or "").lower() or source.engine_for(reviewer))
    if marker := _skip_marker(output):
        return replace(run, status="skipped", reason=marker)
    error = _error_of(output) or ("it has no list of findings" if items is None else None)
    status: Status = "failed" if error else "ok"
    on_percent_scale = _is_percent_scale(answer, as_objects(items))
    findings = tuple(_finding(item, answer, reviewer, on_percent_scale, source) for item in answer.findings)
    return replace(run, status=status, reason=error, findings=findings, missing_tests=answer.missing_tests)


def _items_in(findings: object) -> list[object] | None:
    """Models also give one finding without a list, or a list for each severity."""
    groups = as_object(findings)
    if groups and all(isinstance(group, list) for group in groups.values()):
        return [
            {"severity": name} | item if isinstance(item, dict) else {"severity": name, "description": item}
            for name, group in groups.items()
            for item in group
        ]
    return findings if isinstance(findings, list) else [groups] if _is_finding(groups) else None


def _is_percent_scale(answer: "ReviewOutput", items: list[Json]) -> bool:
    """The shapes that say `issue` count to 100, unless the reviewer's other values show otherwise."""
    numbers = [
        number for item in answer.findings if (number := as_number(item.confidence)) not in (None, 0, 1)
    ]
    return max(filter(None, numbers)) > 1 if numbers else any("issue" in item for item in items)


def _finding(
    item: "ReviewFinding", answer: "ReviewOutput", name: str, percent: bool, source: InputSource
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


def _place(item: "ReviewFinding", source: InputSource) -> Place:
    path, lines = (item.file or "").strip("`"), str(item.line).strip()
    if inside := _LINE_IN_PATH.fullmatch(path):
        path, lines = inside[1], lines if item.line else inside[2]
    span = _LINES.match(lines)
    first, last = span.groups() if span else (None, None)
    return source.locator.place(source.locator.file(path), first, None, item.end_line or last)
