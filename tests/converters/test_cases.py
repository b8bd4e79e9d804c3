"""Awkward inputs: each folder of tests/data/cases holds some, with the result that they must give."""

import json

import pytest

import revsynth
from tests.converters.reading import runs_of
from tests.support import DATA, claim, sarif_log, sarif_result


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


def test_the_confidence_cut_off_is_inclusive_on_every_scale(work):
    claims = [claim("Leak", file=f"{n}.py", confidence=c) for n, c in enumerate([0.8, 80, "80%", "8/10", 79])]
    review = revsynth.merge(work.root / work.write("a.json", claims), root=work.root, min_confidence=0.8)
    assert len(review.issues) == 4
    assert [(issue.file, issue.hidden) for issue in review.hidden] == [("4.py", "below_confidence")]


def test_files_with_one_base_name_stay_apart(work):
    log = sarif_log(sarif_result(uri="a/app.py"), sarif_result(uri="b/app.py"))
    review = revsynth.merge(work.root / work.write("a.sarif", log), root=work.root)
    assert [issue.file for issue in review.issues] == ["a/app.py", "b/app.py"]
