"""PR-Agent's review and code suggestions, as JSON."""

import re

from revsynth.converters import review
from revsynth.model import Run
from revsynth.system.values import Json, as_list, as_number, as_object, as_text
from revsynth.tools.base.output import InputSource

_NO_CONCERN = re.compile(
    r"(?:no|none|n/a|false)(?:\s*$|[.,;:]| -"
    r"| (?:\w+ ){0,2}(?:concerns?|issues?|vulnerabilit|risks?|found|identified))",
    re.IGNORECASE,
)
_LISTS = ("key_issues_to_review", "code_suggestions")


def detect(content: object) -> bool:
    keys = _answer(content).keys()
    return bool(keys & {*_LISTS, "security_concerns"}) and "findings" not in keys


def convert(content: object, source: InputSource) -> list[Run]:
    answer = _answer(content)
    findings = [_key_issue(as_object(item)) for item in as_list(answer.get("key_issues_to_review"))]
    findings += [_suggestion(as_object(item)) for item in as_list(answer.get("code_suggestions"))]
    concern = as_text(answer.get("security_concerns"))
    if concern and not _NO_CONCERN.match(concern):
        findings.append({"description": concern, "category": "security"})
    is_answer = findings or any(type(answer.get(key)) is list for key in _LISTS)
    return review.convert({"agent": "pr-agent", "findings": findings if is_answer else None}, source)


def _answer(content: object) -> Json:
    """The model's answer has a `review` key on top; the Action's output is what is inside it."""
    return as_object(content) | as_object(as_object(content).get("review"))


def _key_issue(item: Json) -> Json:
    return {
        "file": item.get("relevant_file"),
        "line": item.get("start_line"),
        "endLine": item.get("end_line"),
        "title": item.get("issue_header"),
        "description": item.get("issue_content"),
    }


def _suggestion(item: Json) -> Json:
    score = as_number(item.get("suggestion_score", item.get("score")))
    return {
        "file": item.get("relevant_file"),
        "line": item.get("relevant_lines_start"),
        "endLine": item.get("relevant_lines_end"),
        "title": item.get("one_sentence_summary"),
        "description": item.get("suggestion_content"),
        "category": item.get("label"),
        "confidence": None if score is None else score / 10,
        "quote": item.get("existing_code"),
        "fix_code": item.get("improved_code"),
        "fix_code_language": item.get("language"),
    }
