"""Tools for one language report one fault once."""

import pytest

import revsynth
from revsynth.config import RuleSettings
from revsynth.model import Finding
from revsynth.tools.rules.book import RuleBook
from tests.tools.record import REPORTS, SAMPLE_PROJECT


def finding(name, description=""):
    tool, _, rule = name.partition("/")
    return Finding(tool, tool, description, tool=tool, rule=rule or None)


@pytest.mark.parametrize(
    ("reports", "shared"),
    [
        ("govet.json staticcheck.json", {11: 2, 13: 2}),
        ("govet.json staticcheck.txt golangci-lint.txt", {11: 3, 13: 3, 16: 2}),
        ("clang-tidy.txt cppcheck.xml", {6: 2}),
        ("biome.json eslint.txt oxlint.json", {2: 3, 3: 3}),
        ("basedpyright.json pyrefly.json ty.txt", {2: 3, 3: 3}),
        ("actionlint.json zizmor.json", {9: 2}),
        ("detect-secrets.json gitleaks.json", {2: 2}),
    ],
)
def test_shared_faults_merge(reports, shared):
    """`shared` gives the number of tools for each line that has a merged issue."""
    review = revsynth.merge(*(REPORTS / name for name in reports.split()), root=SAMPLE_PROJECT)
    assert {issue.line: len(issue.engines) for issue in review.issues if len(issue.members) > 1} == shared


@pytest.mark.parametrize(
    ("name", "description", "kind", "severity"),
    [
        ("golangci-lint/gosec", "G201: SQL string formatting", "gosec/G201", "high"),
        ("golangci-lint/staticcheck", "ST1005: error strings", "staticcheck/ST1005", "low"),
        ("golangci-lint/staticcheck", "Worded in another way", "golangci-lint/staticcheck", "medium"),
        ("golangci-lint/typecheck", "undefined: tax", "govet/compile", "high"),
        ("clang-tidy/clang-analyzer-unix.Malloc", "Potential leak of memory", "cppcheck/memleak", "medium"),
        ("clang-tidy/clang-diagnostic-unused-parameter", "", "gcc/-Wunused-parameter", "medium"),
        ("zizmor/zizmor/template-injection", "", "zizmor/template-injection", "medium"),
        ("tsc/TS2307", "Cannot find module './tax'.", "tsc/TS2307", "high"),
        ("tsc/TS2307", "Cannot find module './App.vue'.", "tsc/TS7016", "medium"),
        ("tsc/TS6133", "", "eslint/no-unused-vars", "low"),
        ("clippy/E0499", "", "clippy/E0499", "high"),
    ],
)
def test_a_rule_is_known_by_its_id_and_its_words(name, description, kind, severity):
    book, said = RuleBook(), finding(name, description)
    assert (book.rule_of(said).kind, book.rated(said).severity) == (kind, severity)


def test_a_setting_covers_all_of_a_rules_cases():
    book = RuleBook({"golangci-lint/gosec": RuleSettings(severity="low")})
    assert book.rated(finding("golangci-lint/gosec", "G201: SQL string formatting")).severity == "low"


@pytest.mark.parametrize(
    "said",
    [
        finding("gosec/G101"),
        finding("golangci-lint/gosec", "G101: Potential hardcoded credentials"),
        finding("actionlint/credentials"),
        finding("zizmor/hardcoded-container-credentials"),
        finding("hadolint/DL3064"),
    ],
    ids=lambda said: said.tool,
)
def test_rules_about_credentials_have_their_cwe(said):
    assert RuleBook().rule_of(said).cwes == (798,)
