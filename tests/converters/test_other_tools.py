"""The report of a tool that has no reader is refused, and never taken for a model's review."""

import json

import pytest

from revsynth.service.inputs import find_inputs, read_runs
from revsynth.source.tree import SourceTree
from tests.converters.reading import finding_of, run_of
from tests.support import DATA

# These were written after each tool's documented shape, and are not recordings.
REPORTS = json.loads((DATA / "other-tools.json").read_text(encoding="utf-8"))
CITES_RULE = [{"file": "a.py", "line": 3, "rule": "no-eval", "message": "Uses eval"}]


@pytest.mark.parametrize("tool", REPORTS)
def test_it_is_refused(tool):
    run = run_of(REPORTS[tool], stem="report")
    assert (run.status, run.findings) == ("failed", ())


@pytest.mark.parametrize(
    ("tool", "stem", "advice"),
    [
        ("psalm", "report", "it looks like Psalm's: use --output-format=sarif"),
        ("brakeman", "report", "it looks like Brakeman's: use --format sarif"),
        ("tfsec", "tfsec-results", "for tfsec, use --format sarif"),
    ],
)
def test_the_refusal_names_the_flag(tool, stem, advice):
    assert advice in run_of(REPORTS[tool], stem=stem).reason


@pytest.mark.parametrize("options", [{"form": "review"}, {"stem": "claude-security"}])
def test_a_model_may_cite_a_rule_where_it_is_known_to_be_one(options):
    assert "--from INPUT=review" in run_of(CITES_RULE).reason
    assert finding_of(CITES_RULE, **options).line == 3


def test_an_engines_label_says_that_a_model_wrote_it(work):
    work.write("a.json", json.dumps(CITES_RULE))
    [run] = read_runs(find_inputs([f"gemini={work.root / 'a.json'}"]), SourceTree(work.root))
    assert (run.status, len(run.findings)) == ("ok", 1)


@pytest.mark.parametrize(
    "more",
    [
        {"rule": "no-eval", "confidence": 0.9, "recommendation": "Parse it"},
        {"column": 4, "why_it_matters": "It runs any code"},
        {"type": "bug", "code": "eval(name)", "evidence": "Line 3", "owasp": "A03"},
    ],
)
def test_a_models_own_additions_are_no_reason_to_refuse(more):
    assert finding_of([{"file": "a.py", "line": 3, "description": "Uses eval"} | more]).line == 3
