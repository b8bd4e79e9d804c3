"""Reports in the less usual formats that real linters offer."""

import json

import pytest

from tests.converters.reading import finding_of, findings_of, run_of


@pytest.mark.parametrize("separator", ["", "\0", " ", ",", "\n\x1e"])
def test_values_that_follow_each_other_on_one_line_are_all_read(separator):
    issues = (
        {"check_name": "X1", "description": "Pin it", "location": {"path": "a.py", "lines": {"begin": line}}}
        for line in (1, 2, 3)
    )
    assert [each.line for each in findings_of(separator.join(map(json.dumps, issues)))] == [1, 2, 3]


@pytest.mark.parametrize(
    ("title", "message", "rule"),
    [
        ("ruff (F401)", "a.py:1:8: F401 Unused%0Aby 100%25", "F401"),
        ("eslint(no-undef)", "a.py:1:8: Unused%0Aby 100%25", "eslint(no-undef)"),
        ("Error", "Unused%0Aby 100%25", None),
        ("not a rule", "Unused%0Aby 100%25", None),
    ],
)
def test_an_annotation_keeps_its_rule_and_loses_its_escapes(title, message, rule):
    found = finding_of(f"::error title={title},file=a.py,line=1,col=8::{message}\n")
    assert (found.rule, found.description) == (rule, "Unused\nby 100%")


def test_a_place_that_only_explains_a_finding_is_no_finding():
    log = "error[invalid-argument-type]: Wrong\n --> a.py:4:10\ninfo: Defined here\n --> b.py:9:5\n"
    assert [place.file for place in finding_of(log).related] == ["b.py"]


def test_the_refusal_of_a_known_linter_s_other_format_names_the_flag():
    assert "use --format=json1" in run_of("In a.sh line 2:\necho $1\n", stem="shellcheck").reason


def test_secrets_that_one_line_held_in_turn_stay_apart(work):
    leak = {"RuleID": "generic-api-key", "Description": "A key", "File": "gone.py", "StartLine": 1}
    work.write(
        "leaks.json", [leak | {"Secret": f"k3y-{n}-8ae31cacf1", "Commit": f"{n}f" * 20} for n in (1, 2)]
    )
    assert len(json.loads(work.run("merge", "leaks.json", "--format=json").stdout)["findings"]) == 2


def test_an_audit_that_only_counts_is_not_clean():
    summary = {"type": "auditSummary", "data": {"vulnerabilities": {"low": 0, "high": 2}}}
    assert run_of(summary).status == "partial"
