import subprocess

import pytest

import revsynth
from tests.support import BIN, claim, sarif_log, sarif_result

SQL = "SQL injection: the user name is concatenated into the query string"
SQL_AGAIN = "User name is concatenated into the SQL query, allowing injection"
LEAK = "The log file handle is never closed"


@pytest.fixture
def merge(work):
    def merged(**outputs):
        paths = [work.root / work.write(f"{name}.json", output) for name, output in outputs.items()]
        return revsynth.merge(*paths, root=work.root).issues

    return merged


def test_an_issue_takes_the_best_of_each_member(merge):
    [issue] = merge(
        sure=[claim(SQL_AGAIN, severity="medium", confidence=0.9, id="a-7")],
        grave=[claim(SQL, severity="critical", confidence=0.6, endLine=11)],
    )
    assert (issue.lead.id, issue.severity, issue.confidence, issue.description) == (
        "a-7",
        "critical",
        0.9,
        SQL,
    )
    assert (issue.flagged_by, issue.classification, issue.priority) == (("sure", "grave"), "COMPLEMENT", 3.6)


def test_each_further_engine_adds_confidence_up_to_certainty(merge):
    assert merge(claude=[claim(SQL)], codex=[claim(SQL_AGAIN, 13)])[0].confidence == 0.9
    [issue] = merge(**{engine: [claim(SQL, confidence=0.85)] for engine in ("claude", "codex", "gemini")})
    assert (issue.classification, issue.confidence) == ("AGREE", 1)


def test_the_boost_and_the_window_are_settings(work, merge):
    work.write("revsynth.toml", "agreement-boost = 0.05\nline-window = 6")
    assert [issue.confidence for issue in merge(claude=[claim(SQL)], codex=[claim(SQL_AGAIN, 16)])] == [0.85]


def test_engines_that_judge_differently_are_a_challenge_without_a_boost(merge):
    [issue] = merge(claude=[claim(SQL, severity="critical")], codex=[claim(SQL_AGAIN, severity="low")])
    assert (issue.classification, issue.severity, issue.confidence) == ("CHALLENGE", "critical", 0.8)


def test_a_linters_level_and_a_missing_severity_dispute_nothing(merge):
    [issue] = merge(
        claude=[claim(SQL, severity="critical")],
        codex=[claim(SQL_AGAIN, severity=None)],
        lint=sarif_log(sarif_result(SQL, line=10, level="note")),
    )
    assert issue.classification == "AGREE"


def test_one_engine_must_overlap_where_two_may_be_three_lines_apart(merge):
    assert len(merge(one=[claim(SQL)], two=[claim(SQL_AGAIN, 11)])) == 2
    assert len(merge(one=[claim(SQL, endLine=11)], two=[claim(SQL_AGAIN, 11)])) == 1
    assert len(merge(claude=[claim(SQL)], codex=[claim(SQL_AGAIN, 14)])) == 2


def test_groups_do_not_chain(merge):
    issues = merge(claude=[claim(SQL, 10)], codex=[claim(SQL, 13)], gemini=[claim(SQL, 16)])
    assert sorted(len(issue.members) for issue in issues) == [1, 2]


def test_a_finding_without_a_line_only_meets_its_like(merge):
    assert len(merge(claude=[claim(SQL, None)], codex=[claim(SQL, 1)])) == 2
    assert len(merge(claude=[claim(SQL, None, None)], codex=[claim(SQL_AGAIN, None, None)])) == 1


@pytest.mark.parametrize(
    ("shared", "issues"), [("sec-001", 1), ("9f3a7c1e", 1), ("1", 2), ("#2", 2), ("F3", 2), ("finding-4", 2)]
)
def test_an_id_joins_one_engines_findings_unless_it_is_a_counter(merge, shared, issues):
    assert len(merge(one=[claim(SQL, id=shared)], two=[claim(LEAK, 90, id=shared)])) == issues


def test_an_id_means_nothing_across_engines_or_files(merge):
    assert len(merge(claude=[claim(SQL, id="sec-001")], codex=[claim(LEAK, 90, id="sec-001")])) == 2
    assert len(merge(one=[claim(SQL, id="sec-001"), claim(SQL, file="lib/app.py", id="sec-001")])) == 2


def test_a_linters_results_only_merge_if_identical(merge):
    first, second = (sarif_result(LEAK, region={"startLine": 1, "startColumn": column}) for column in (1, 9))
    same_print = {"partialFingerprints": {"hash": "constant"}}
    issues = merge(lint=sarif_log(first | same_print, first, second | same_print))
    assert [len(issue.members) for issue in issues] == [2, 1]


@pytest.mark.parametrize("text_format", ["concise", "pylint"])
def test_a_linters_results_are_listed_once_when_given_in_two_formats(work, text_format):
    work.write("app.py", "import os, sys\nprint(missing, missing)\n")
    for name in ("json", text_format):
        command = [BIN / "ruff", "check", "--isolated", "--select=F", f"--output-format={name}"]
        output = subprocess.run(command, cwd=work.root, capture_output=True, check=False)
        work.write(f"out/ruff-{name}.txt", output.stdout)
    summary = work.report("merge", "out")["summary"]
    assert (summary["totalFindings"], summary["uniqueFindings"]) == (8, 4)


def test_order_is_priority_then_severity_then_path_then_line(merge):
    issues = merge(
        one=[
            claim(LEAK, 30, "b.py"),
            claim(LEAK, 20, "b.py"),
            claim(LEAK, 40, "a.py"),
            claim(SQL, 1, "z.py", severity="critical", confidence=0.6),
            claim(SQL, 1, "y.py", severity="low", confidence=1),
            claim(SQL, 1, "x.py", confidence=0.9),
        ]
    )
    expected = [("x.py", 1), ("z.py", 1), ("a.py", 40), ("b.py", 20), ("b.py", 30), ("y.py", 1)]
    assert [(issue.file, issue.line) for issue in issues] == expected


def test_a_fingerprint_survives_moving_reindenting_rewording_and_a_second_reviewer(work, merge):
    work.write("app.py", "run(sql + name)\n")
    [before] = merge(claude=[claim(SQL, 1)])
    work.write("app.py", "import os\n\nif name:\n    run(sql  +  name)\n")
    [after] = merge(
        claude=[claim(SQL_AGAIN, 4)],
        codex=[claim("Possible SQL injection here", 4, confidence=0.99)],
        bandit=sarif_log(sarif_result("Possible SQL injection vector", line=4, rule="B608"), tool="bandit"),
    )
    assert after.fingerprint == before.fingerprint


def test_fingerprints_tell_apart_two_issues_on_a_line_and_two_equal_lines(work, merge):
    work.write("app.py", "run(open(sql))\n" * 20)
    assert (
        len({issue.fingerprint for issue in merge(one=[claim(SQL, 1), claim(LEAK, 1), claim(SQL, 20)])}) == 3
    )
