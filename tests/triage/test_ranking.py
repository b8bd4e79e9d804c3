import pytest

from revsynth.triage.rank import shipped_first
from revsynth.triage.shipped import is_shipped
from tests.matching.findings import issues, said
from tests.support import claim, sarif_log, sarif_result

LEAK = "The log file handle is never closed"


def test_ties_go_to_more_engines_then_to_shipped_code():
    ranked = issues(
        said(LEAK, file="a/tests/log.py", confidence=0.8),
        said(LEAK, file="b/log.py", confidence=0.8),
        said(LEAK, file="vendor/log.py"),
        said(LEAK, file="vendor/log.py", engine="codex"),
        said(LEAK, file="z/tests/log.py", confidence=0.9),
    )
    assert [issue.file for issue in ranked] == [
        "z/tests/log.py",
        "vendor/log.py",
        "b/log.py",
        "a/tests/log.py",
    ]


@pytest.mark.parametrize(
    "path",
    [
        "tests/app.py",
        "pkg/test_app.py",
        "conftest.py",
        "shop/tests.py",
        "cmd/main_test.go",
        "web/app.spec.ts",
        "web/__tests__/a.js",
        "core/src/test/java/A.java",
        "AppTest.java",
        "Shop.Tests/Cart.cs",
        "spec/cart_spec.rb",
        "pkg/testdata/a.go",
        "examples/a.rs",
        "docs/conf.py",
        "README.md",
        "pip/_vendor/six.py",
        "third_party/zlib/a.c",
        "static/jquery.min.js",
    ],
)
def test_what_is_not_shipped(path):
    assert not is_shipped(path)


@pytest.mark.parametrize(
    "path",
    [
        "app.py",
        "src/contest/latest.py",
        "attestation/verify.go",
        "docker/run.py",
        "billing/vendors.py",
        "openapi/spec.py",
        "src/main/java/com/example/App.java",
        "Latest.java",
        "src/_pytest/main.py",
        ".github/workflows/ci.yml",
    ],
)
def test_what_is_shipped(path):
    assert is_shipped(path)


def test_a_short_list_puts_shipped_code_first_unless_an_issue_is_critical_or_low():
    expected = [("vendor/a.py", "critical"), ("b.py", "medium"), ("vendor/c.py", "high"), ("d.py", "low")]
    ranked = issues(*(said(LEAK, file=file, severity=severity) for file, severity in expected))
    assert [(issue.file, issue.severity) for issue in shipped_first(ranked)] == expected


def test_min_agreement_hides_only_what_too_few_models_alone_raised(work):
    alone = [
        claim("The total is rounded twice", 20),
        claim("The migration drops the orders table", 30, severity="critical"),
        claim("SQL injection in the search", 40),
    ]
    inputs = [
        work.write("claude.json", [claim(LEAK, 10), *alone]),
        work.write("claude-second.json", alone[:1]),
        work.write("codex.json", [claim(LEAK, 10)]),
        work.write("lint.sarif", sarif_log(sarif_result("Line is too long", line=50))),
    ]

    def lines(least):
        report = work.report("merge", *inputs, "--min-agreement", str(least))
        assert {entry["reason"] for entry in report["hidden"]} <= {"below_agreement"}
        return sorted(entry["line"] for entry in report["findings"])

    assert [lines(least) for least in (1, 2, 3)] == [[10, 20, 30, 40, 50], [10, 30, 40, 50], [30, 40, 50]]
