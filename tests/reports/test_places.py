"""Which line and which places the reports show for an issue."""

import json

import revsynth
from revsynth.reports.explain import explanation
from revsynth.reports.view import View
from revsynth.source.tree import SourceTree
from tests.reports.samples import (
    THREAD,
    linter_and_model,
    posted_and_dependency,
    report_older_than_its_file,
    ruff_result,
)


def test_the_excerpt_is_the_linters_line(work):
    inputs = linter_and_model(work)
    [issue] = work.report("merge", *inputs)["findings"]
    for command in (["merge"], ["explain", issue["fingerprint"]]):
        text = work.run(*command, *inputs).stdout
        assert "app.py:6" in text
        assert "9 │ eval(text)" in text
        assert "step(" not in text


def test_a_report_that_is_older_than_its_file_shows_no_unrelated_code(work):
    text = work.run("merge", *report_older_than_its_file(work)).stdout
    assert "The file has changed since this report was made" in text
    assert "came later" not in text


def test_every_place_the_link_and_the_dependency_are_shown(work):
    review = posted_and_dependency()
    text, annotations = (revsynth.render(review, name, root=work.root) for name in ("text", "github"))
    explained = "".join(explanation(issue, review, View(SourceTree(work.root))) for issue in review.issues)
    for report in (text, annotations, explained):
        for expected in (
            "Also at cache.py:40, job.py:7",
            THREAD,
            "line may be wrong",
            "requests (CVE-2023-32681)",
        ):
            assert expected in report
    assert "Clear it" not in text
    assert "│ if stale:\n     │     cache.clear()\n" in explained
    posted, advisory = (
        each["members"][0] for each in json.loads(revsynth.render(review, "json", root=work.root))["findings"]
    )
    assert (posted["url"], posted["outdated"]) == (THREAD, True)
    assert (advisory["package"], advisory["advisories"]) == ("requests", ["CVE-2023-32681"])


def test_the_page_masks_a_secret_in_a_neighbours_excerpt(work):
    work.write("app.py", 'password = "correct-horse-battery"\neval(text)\n')
    results = [
        ruff_result("S105", "Possible hardcoded password", 1, 12, 35),
        ruff_result("S307", "Insecure", 2, 1, 11),
    ]
    review = revsynth.merge(work.root / work.write("ruff.json", results), root=work.root)
    for page in (
        revsynth.render(review, "html", root=work.root),
        work.run("merge", "ruff.json", "--format=html").stdout,
    ):
        assert ("password = " in page, "horse" in page) == (True, False)
