"""Reports that the linters printed for the sample project, read with nothing but their content to go by."""

import pytest

from revsynth.converters.reading import read_output
from revsynth.source.locator import Locator
from revsynth.source.tree import SourceTree
from revsynth.tools.base.catalog import name_within
from revsynth.tools.base.output import InputSource
from revsynth.tools.rules.book import RuleBook
from tests.tools.record import REPORTS, SAMPLE_PROJECT
from tests.tools.samples import FAULTS

ALL = sorted(REPORTS.iterdir())
TEXTS = [path for path in ALL if path.suffix == ".txt"]
EXCEPTIONS = {
    # This release did not look for unused variables by default.
    "old-biome.json": FAULTS["biome"][1:],
    "old-cppcheck.txt": [(file, line, None, severity) for file, line, _, severity in FAULTS["cppcheck"]],
}


def read(data):
    return read_output(data, InputSource(Locator(SourceTree(SAMPLE_PROJECT)), "report"))


def faults(runs):
    rated = (RuleBook().rated(finding) for run in runs for finding in run.findings)
    return sorted({(each.file, each.line, each.rule, each.severity) for each in rated}, key=str)


def expected(path):
    return sorted(EXCEPTIONS.get(path.name, FAULTS[name_within(path.stem)]), key=str)


@pytest.mark.parametrize("path", ALL, ids=lambda path: path.name)
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"], ids=["lf", "crlf"])
def test_a_report_is_recognised_and_read(path, newline):
    runs = read(path.read_bytes().replace(b"\n", newline))
    assert [(run.reviewer, run.status, run.reason) for run in runs] == [(name_within(path.stem), "ok", None)]
    assert faults(runs) == expected(path)


def test_one_log_may_hold_every_tool():
    paths = {name_within(path.stem): path for path in TEXTS}
    runs = read(b"\n".join(path.read_bytes() for path in paths.values()))
    assert {run.reviewer: faults([run]) for run in runs} == {
        name: expected(path) for name, path in paths.items()
    }


@pytest.mark.parametrize("path", [path for path in ALL if path.suffix == ".json"], ids=lambda path: path.name)
def test_a_report_that_is_cut_short_is_not_ok(path):
    data = path.read_bytes()
    assert {run.status for run in read(data[: data.rindex(b'":') - 2])} != {"ok"}


@pytest.mark.parametrize(
    ("report", "line", "word"),
    [
        ("basedpyright.txt", 2, "totl"),
        ("clippy.json", 2, "spare"),
        ("gitleaks.json", 2, "not-a-real"),
        ("golangci-lint.txt", 13, "%s"),
        ("govet.json", 13, "%s"),
        ("pyrefly.json", 2, "totl"),
        ("staticcheck.json", 13, '"%s"'),
        ("tsc.txt", 2, "spare"),
        ("ty.txt", 2, "totl"),
    ],
)
def test_columns_count_characters(report, line, word):
    finding = next(each for each in read((REPORTS / report).read_bytes())[0].findings if each.line == line)
    text = (SAMPLE_PROJECT / finding.file).read_text(encoding="utf-8").splitlines()[line - 1]
    assert finding.column == text.index(word) + 1


@pytest.mark.parametrize(
    ("report", "text", "is_exact"),
    [("clippy.json", "_spare", True), ("govet.json", "", False), ("golangci-lint.json", "", False)],
)
def test_fixes_are_kept(report, text, is_exact):
    fix = next(fix for finding in read((REPORTS / report).read_bytes())[0].findings for fix in finding.fixes)
    assert ([edit.text for edit in fix.edits], fix.exact) == ([text], is_exact)


def test_go_vet_text_is_rated_by_its_words():
    log = b"""\
# example.com/shop/cart
cart/cart.go:13:30: fmt.Sprintf format %s has arg sum of wrong type int
cart/cart.go:5:9: not enough arguments in call to Total
\thave ()
\twant (int)
vet: cart/cart.go:7:2: undefined: tax
"""
    runs = read(log)
    assert [(line, severity) for _, line, _, severity in faults(runs)] == [
        (13, "medium"),
        (5, "high"),
        (7, "high"),
    ]
    assert runs[0].findings[1].description.endswith("have ()\nwant (int)")


@pytest.mark.parametrize(
    "text",
    [
        "Checked 3 files in 4ms. No fixes applied.",
        "0 issues.",
        "9:15AM INF no leaks found",
        "# shop/cart\n{}\n# shop/till\n{}\n",
        "3 files inspected, no offenses detected",
        "No findings to report. Good job!",
        '{"Issues": null, "Report": {"Linters": []}}',
        '{"errors": []}',
        '{"plugins_used": [], "results": {}}',
        '{"reason": "build-finished", "success": true}',
        '<results version="2"><cppcheck version="2.20"/><errors/></results>',
    ],
)
def test_a_clean_report_is_ok(text):
    assert [(run.status, run.findings) for run in read(text.encode())] == [("ok", ())]


@pytest.mark.parametrize(
    "text",
    [
        '{"reason": "build-finished", "success": false}',
        '{"Issues": [], "Report": {"Linters": [], "Error": "timeout"}}',
        '{"summary": {"unchanged": 1, "diagnosticsNotPrinted": 3}, "diagnostics": []}',
        '[{"source": "a.css", "warnings": [], "invalidOptionWarnings": [{"text": "Unknown rule"}]}]',
    ],
)
def test_a_report_of_trouble_is_not_clean(text):
    assert [run.status for run in read(text.encode())] == ["failed"]


@pytest.mark.parametrize("lead", ["ERROR in ", "Error: ", "@shop/web:build: ", "web typecheck: "])
@pytest.mark.parametrize("place", ["(5,3):", ":5:3 -"])
def test_a_task_runners_lead_is_no_part_of_tscs_path(lead, place):
    runs = read(f"{lead}src/cart.ts{place} error TS2322: The types differ.".encode())
    assert faults(runs) == FAULTS["tsc"][1:]


def test_a_place_within_golangci_lints_message_is_only_text():
    issue = b'{"FromLinter": "typecheck", "Text": "could not import tax (tax/tax.go:2:1: it is broken)", '
    runs = read(b'{"Issues": [' + issue + b'"Pos": {"Filename": "cart/cart.go", "Line": 5}}]}')
    assert faults(runs) == [("go/cart/cart.go", 5, "typecheck", "high")]
