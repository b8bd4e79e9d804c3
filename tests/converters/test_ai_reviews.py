import json

import pytest

from tests.converters.answers import CODEX_PROSE, ENVELOPES, FENCED, PR_AGENT_YAML, REVIEW, TEXT, claude
from tests.converters.reading import finding_of, findings_of, json_lines, run_of, runs_of
from tests.support import claim

PLACES = [("app/greet.py", 6), ("app/greet.py", 10)]


@pytest.mark.parametrize("name", ENVELOPES)
def test_envelopes(name):
    findings = findings_of(ENVELOPES[name])
    assert [(f.file, f.line) for f in findings] == PLACES
    assert {f.engine for f in findings} == {name.split()[0]}


@pytest.mark.parametrize(
    "output",
    [
        REVIEW,
        REVIEW["findings"],
        json_lines(*REVIEW["findings"]),
        FENCED,
        f"Here is my review: {TEXT} Thanks!",
        f"```json {TEXT}```",
        f"```json\n{TEXT}",
        TEXT.replace("}]", ",},]"),
        TEXT.replace("The name", "The\nname"),
        TEXT.replace("The name", "The \\ud83d name"),
        f'It reads this manifest:\n{{"name": "shop", "description": "A shop"}}\n{TEXT}',
        f'{{"response": 200}}\n{TEXT}',
        f"Review:\nreview:\n{TEXT}",
        "".join(f"```json\n{json.dumps(each, indent=2)}\n```\nAnd:\n" for each in REVIEW["findings"]),
        {"findings": {"high": REVIEW["findings"][:1], "low": REVIEW["findings"][1:]}},
    ],
)
def test_ways_to_write_one_answer(output):
    assert [(f.file, f.line) for f in findings_of(output)] == PLACES


@pytest.mark.parametrize(
    "output",
    [
        "[]",
        {"findings": []},
        "Nothing found.\n```json\n[]\n```",
        claude(structured_output=[]),
        {"findings": [], "error": None},
    ],
)
def test_clean_answers(output):
    assert findings_of(output) == ()


def test_a_team():
    team = {"security": REVIEW, "style": [], "tests": "Skipped: no tests", "speed": {"error": "Timed out"}}
    runs = runs_of({"reviewers": team})
    assert [(run.reviewer, run.status, len(run.findings)) for run in runs] == [
        ("security", "ok", 2),
        ("style", "ok", 0),
        ("tests", "skipped", 0),
        ("speed", "failed", 0),
    ]


def test_a_list_of_answers_loses_neither_a_failure_nor_a_loose_finding():
    runs = runs_of([REVIEW | {"agent": "one"}, {"agent": "two", "error": "Boom"}, claim("Loose")])
    assert [(run.reviewer, run.status, len(run.findings)) for run in runs] == [
        ("one", "ok", 2),
        ("two", "failed", 0),
        ("review", "ok", 1),
    ]


@pytest.mark.parametrize("marker", [{"status": "SKIPPED"}, {"summary": "Skipped: not installed"}])
def test_a_skipped_reviewers_findings_are_not_read(marker):
    run = run_of(REVIEW | marker)
    assert (run.status, run.findings) == ("skipped", ())


@pytest.mark.parametrize(
    ("stem", "fields", "reviewer", "engine"),
    [
        ("notes", {}, "notes", "ai"),
        ("codex-2", {}, "codex-2", "codex"),
        ("notes", {"agent": "Gemini-security"}, "Gemini-security", "gemini"),
        ("codex", {"agent": "security", "engine": "Local"}, "security", "local"),
        ("cursory", {}, "cursory", "ai"),
    ],
)
def test_reviewer_and_engine(stem, fields, reviewer, engine):
    assert {(f.reviewer, f.engine) for f in findings_of(REVIEW | fields, stem=stem)} == {(reviewer, engine)}


def test_a_specialists_fields():
    kept = ("title", "category", "fix_code_language", "attack_example", "performance_impact", "learning")
    item = {key: key for key in kept} | {
        "description": "Injection",
        "severity": "Important",
        "line_start": 3,
        "line_end": 5,
        "file": "a.py",
        "why_it_matters": "Data loss",
        "fix": "Bind it",
        "fix_code": "```python\n    run(x)\n```",
        "references": ["CWE-89"],
    }
    f = finding_of([item])
    assert [getattr(f, key) for key in kept] == list(kept)
    assert (f.severity, f.judgement, f.line, f.end_line, f.cwes) == ("high", "Important", 3, 5, (89,))
    assert (f.impact, f.advice, f.fix_code) == ("Data loss", "Bind it", "    run(x)")


@pytest.mark.parametrize(
    ("word", "severity"),
    [
        ("CRITICAL", "critical"),
        ("🔴 High", "high"),
        ("\uff48\uff49\uff47\uff48", "high"),
        ("suggestion", "medium"),
        ("question", "low"),
        ("non-blocking", "low"),
        ("pre_existing", "low"),
    ],
)
def test_severities(word, severity):
    finding = finding_of([claim("Leak", severity=word)])
    assert (finding.severity, finding.judgement) == (severity, word)


@pytest.mark.parametrize("odd", [None, "spicy", {"a": 1}, True, -3])
def test_odd_values_read_as_missing(odd):
    f = finding_of([claim("Leak", severity=odd, confidence=odd, line=odd)])
    assert (f.severity, f.judgement, f.confidence, f.line, f.file) == ("medium", None, 0.7, None, "app.py")


@pytest.mark.parametrize(
    ("given", "read"),
    [
        (85, 0.85),
        ("85%", 0.85),
        (0.85, 0.85),
        ("0,85", 0.85),
        ("high", 0.9),
        ("8/10", 0.8),
        (0, 0),
        (1, 1),
        (250, 1),
    ],
)
def test_confidences(given, read):
    assert finding_of([claim("Leak", confidence=given)]).confidence == read


def test_a_bare_one_follows_its_scale():
    assert finding_of([{"issue": "Leak", "confidence": 1}]).confidence == 0.01
    assert findings_of([claim("Leak", confidence=1), claim("Race", confidence=90)])[0].confidence == 0.01
    assert (
        findings_of([{"issue": "Leak", "confidence": 1}, {"issue": "Race", "confidence": 0.9}])[0].confidence
        == 1
    )


@pytest.mark.parametrize(
    ("fields", "lines"),
    [
        ({"line": "10-12"}, (10, 12)),
        ({"line": "L10\u2013L12"}, (10, 12)),
        ({"line": [10, 12]}, (10, 12)),
        ({"line": {"start": 10, "end": 12}}, (10, 12)),
        ({"line": 10.0, "endLine": "12"}, (10, 12)),
        ({"line": 12, "endLine": 10}, (12, None)),
        ({"file": "`a.py:10-12`"}, (10, 12)),
        ({"Line": 10}, (10, None)),
        ({"line": 0}, (None, None)),
        ({"line": 12345678901}, (None, None)),
        ({"line": 1.5e30}, (None, None)),
    ],
)
def test_lines(fields, lines):
    finding = finding_of([{"file": "a.py", "description": "Leak"} | fields])
    assert (finding.file, finding.line, finding.end_line) == ("a.py", *lines)


def test_an_entry_without_text_is_hidden_beside_its_neighbours():
    findings = findings_of({"findings": [claim(" "), None, "A plain sentence", claim("Leak")]})
    assert [finding.hidden for finding in findings] == ["invalid", "invalid", None, None]


def test_claudes_report_findings_tool():
    item = {
        "file": "a.py",
        "summary": "Leak",
        "failure_scenario": "Runs out",
        "severity": "nit",
        "verdict": "PLAUSIBLE",
    }
    f = finding_of({"level": "high", "findings": [item]})
    assert (f.description, f.impact, f.severity, f.confidence) == ("Leak", "Runs out", "low", 0.6)


@pytest.mark.parametrize(("priority", "severity"), [(0, "critical"), (3, "low"), (None, "high")])
def test_codex_review_json(priority, severity):
    where = {"absolute_file_path": "/repo/app/greet.py", "line_range": {"start": 3, "end": 5}}
    item = {
        "title": "[P1] Leak",
        "body": "Close it",
        "confidence_score": 1,
        "priority": priority,
        "code_location": where,
    }
    f = finding_of({"findings": [item], "overall_correctness": "patch is incorrect"})
    assert (f.title, f.description, f.severity, f.confidence) == ("Leak", "Close it", severity, 1)
    assert (f.file, f.line, f.end_line) == ("app/greet.py", 3, 5)


def test_codex_plugin():
    item = {
        "severity": "low",
        "title": "Leak",
        "body": "It leaks",
        "file": "a.py",
        "line_start": 1,
        "line_end": 2,
    }
    f = finding_of({"verdict": "needs-attention", "findings": [item | {"recommendation": "Close it"}]})
    assert (f.title, f.end_line, f.advice) == ("Leak", 2, "Close it")


@pytest.mark.parametrize("line_end", ["\n", " \r\n", "\r"])
def test_codex_prose(line_end):
    first, second, third = findings_of((CODEX_PROSE + "- [P2] No place given\n").replace("\n", line_end))
    assert (first.title, first.severity, first.engine) == ("Quote it — always", "critical", "codex")
    assert (first.file, first.line, first.end_line) == ("app/greet.py", 10, 11)
    assert (second.description, second.severity) == ("Nothing uses it.", "low")
    assert (third.description, third.file) == ("No place given", None)


def test_claude_code_security_review():
    item = claim(
        "Injection",
        severity="HIGH",
        exploit_scenario="Drops tables",
        _filter_metadata={"confidence_score": 10},
    )
    f = finding_of(
        {"pr_number": 1, "findings": [item], "filtering_summary": {"excluded_findings_details": [item]}}
    )
    assert (f.severity, f.confidence, f.impact) == ("high", 0.8, "Drops tables")


def test_pr_agent_yaml():
    f = finding_of(PR_AGENT_YAML)
    assert (f.reviewer, f.file, f.line, f.end_line) == ("pr-agent", "app/greet.py", 6, 7)
    assert (f.title, f.description, f.judgement) == ("Possible bug", "The name is undefined", None)


def test_pr_agent_suggestions():
    item = {"relevant_file": "a.py", "suggestion_content": "Close it", "improved_code": "f.close()\n"}
    f = finding_of({"code_suggestions": [item | {"relevant_lines_start": "4", "suggestion_score": 10}]})
    assert (f.line, f.confidence, f.fix_code) == (4, 1, "f.close()")


@pytest.mark.parametrize(
    ("concern", "count"),
    [
        ("No\n", 0),
        ("None.", 0),
        ("No obvious security concerns", 0),
        ("No check on the token's expiry", 1),
        ("XSS", 1),
    ],
)
def test_pr_agent_security_concerns(concern, count):
    assert len(findings_of({"key_issues_to_review": [], "security_concerns": concern})) == count
