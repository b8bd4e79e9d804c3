"""Awkward inputs: each folder of tests/data/cases holds some, with the result that they must give."""

import json

import pytest

import revsynth
from tests.inputs.reading import runs_of
from tests.support import DATA


@pytest.mark.parametrize("case", sorted((DATA / "cases").iterdir()), ids=lambda case: case.name)
def test_case(case, monkeypatch):
    expected = json.loads((case / "expect.json").read_bytes())
    monkeypatch.chdir(case / "repo")
    inputs = [f"../{name}" for name in expected["inputs"]]
    if "refuse" in expected:
        with pytest.raises(revsynth.RevsynthError, match=expected["refuse"]):
            revsynth.merge(*inputs, root=".")
        return
    left = list(revsynth.merge(*inputs, root=".").issues)
    for wanted in expected["findings"]:
        keys = wanted.keys() & {"file", "line", "severity"}
        alike = [issue for issue in left if all(getattr(issue, key) == wanted[key] for key in keys)]
        hits = [issue for issue in alike if wanted["contains"] in issue.description]
        assert hits, wanted
        left.remove(hits[0])
    assert left == []


def test_every_result_of_real_producers_is_read(corpus):
    for entry in json.loads((corpus / "sarif" / "manifest.json").read_bytes()):
        runs = runs_of((corpus / "sarif" / entry["file"]).read_bytes())
        texts = [finding.description for run in runs for finding in run.findings]
        assert len(texts) == (entry["results"] or 0), entry["file"]
        assert all(texts), entry["file"]
