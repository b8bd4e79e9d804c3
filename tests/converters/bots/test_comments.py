"""Who counts as a bot, where a comment is, and how saved output reads."""

import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from revsynth.source.edits import Text, still_applies
from tests.converters.bots.posts import findings_of, inline, review
from tests.converters.bots.test_layouts import COMMENTS, RABBIT, SUMMARIES, TEXT

HUNK = "@@ -1,3 +1,3 @@\n def total(cart):\n-    count = 1\n+    count = len(cart)\n+    return cost / count"
NOW = "import math\n\n\ndef total(cart):\n    count = len(cart)\n    return cost / count\n"
RANGE = {"diff_hunk": HUNK, "original_start_line": 2, "original_line": 3}


def test_people_replies_and_our_own_comments_are_not_findings():
    marked = f"{TEXT}\n\n<!-- revsynth:1:eNqr -->"
    found = findings_of(
        inline("coderabbitai", COMMENTS["coderabbit"][1], 1),
        inline(RABBIT, TEXT, 2, in_reply_to_id=1),
        inline("github-actions[bot]", marked, 3),
        review("github-actions[bot]", "`a.py:1`\n\n<!-- revsynth-digest:1 -->", 4),
        inline(RABBIT, marked, 5),
        inline("ghost", TEXT, 6, user=None),
    )
    assert [each.id for each in found] == ["5"]


@pytest.mark.parametrize(
    ("content", "line", "is_outdated"), [(NOW, 5, False), (NOW * 2, 2, True), ("pass\n" * 9, 2, True)]
)
def test_an_outdated_comment_follows_its_code_or_is_marked(work, content, line, is_outdated):
    work.write("shop/cart.py", content)
    body = f"{TEXT}\n```suggestion\n    return 0\n```"
    [found] = findings_of(inline("Copilot", body, line=None, **RANGE), root=work.root)
    assert (found.line, found.end_line, found.is_outdated) == (line, line + 1, is_outdated)
    assert (found.code, found.fix_code) == ("count = len(cart)", "    return 0")
    assert bool(found.fixes) != is_outdated


@pytest.mark.parametrize(
    ("suggestion", "ending"), [("    return 0\n", "(cart):\n    return 0\n"), ("", "(cart):\n")]
)
def test_a_suggestion_applies_only_to_the_lines_that_it_was_made_for(suggestion, ending):
    [found] = findings_of(
        inline("Copilot", f"{TEXT}\n```suggestion\n{suggestion}```", line=6, start_line=5, **RANGE)
    )
    [fix] = found.fixes
    assert not fix.exact
    assert still_applies(fix, NOW.split("\n"))
    assert not still_applies(fix, NOW.replace("cost", "price").split("\n"))
    assert Text(NOW).edited(fix.edits).endswith(ending)


def test_a_comment_on_a_deleted_line_or_a_whole_file_offers_no_fix(work):
    work.write("shop/cart.py", NOW)
    body = f"{TEXT}\n```suggestion\nx\n```"
    deleted, whole = findings_of(
        inline("Copilot", body, line=2, side="LEFT", diff_hunk=HUNK.partition("\n+")[0]),
        inline("Copilot", body, line=1, subject_type="file"),
        root=work.root,
    )
    assert (deleted.code, deleted.is_outdated, deleted.fixes) == ("count = 1", True, ())
    assert (whole.line, whole.is_outdated, whole.fixes) == (None, False, ())


def test_a_finding_in_a_review_of_an_earlier_commit_is_marked():
    login, body, _ = SUMMARIES["outside the diff"]
    marks = [findings_of(review(login, body, commit_id=commit), head="b")[0].is_outdated for commit in "ab"]
    assert marks == [True, False]


PAGES = [
    [inline("someone", "Why?", 1), inline("Copilot", TEXT, 2)],
    [inline("Copilot", "The lock leaks.", 3, line=80)],
]


@pytest.mark.parametrize(
    "saved",
    [
        json.dumps([post for page in PAGES for post in page], indent=2),
        "".join(map(json.dumps, PAGES)),
        "\n".join(map(json.dumps, [*PAGES, []])),
        json.dumps(PAGES),
        "\n".join(json.dumps(post) for page in PAGES for post in page),
    ],
    ids=["one page", "paginate", "a page a line", "slurp", "jq"],
)
def test_merge_reads_what_gh_api_prints(work, saved):
    report = work.report("merge", work.write("comments.json", saved))
    assert sorted(member["id"] for issue in report["findings"] for member in issue["members"]) == ["2", "3"]
    assert [(run["reviewer"], run["status"]) for run in report["runs"]] == [("copilot", "ok")]


def test_saved_output_that_is_cut_short_never_looks_whole(work):
    whole = "".join(map(json.dumps, PAGES))
    for cut in (
        whole[:-40],
        json.dumps(PAGES[0]) + '{"message": "API rate limit exceeded", "status": "403"}',
    ):
        done = work.run("merge", work.write("comments.json", cut), code=None)
        assert done.returncode in (2, 3)
        assert "failed" in done.stderr


def test_other_inputs_do_not_load_the_markdown_parser(work):
    work.write("lint.txt", "app.py:1:1: F401 unused import\n")
    script = "import sys, revsynth.api as api; api.merge('lint.txt'); sys.exit('markdown_it' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], cwd=work.root, check=True)


BODIES = [(login, body) for login, body, *_ in [*COMMENTS.values(), *SUMMARIES.values()]]
DEBRIS = [
    "<details>",
    "</details>",
    "<summary>",
    "<!--",
    "-->",
    "```",
    "> ",
    "<li>",
    "<![",
    "(99)",
    "`0-0`:",
    "\0",
    "\n\n",
]


@given(
    st.sampled_from(BODIES),
    st.integers(0, 600),
    st.integers(0, 600),
    st.lists(st.sampled_from(DEBRIS), max_size=4),
)
def test_a_damaged_body_is_still_one_finding(post, start, length, debris):
    login, body = post
    damaged = body[:start] + "".join(debris) + body[start + length :]
    assert len(findings_of(inline(login, damaged))) == 1
    assert all(each.line != 0 for each in findings_of(review(login, damaged)))


@pytest.mark.parametrize("opening", ["<details><summary>x</summary>\n\n", "> ", "- ", "<b>", "["])
def test_deep_nesting_loses_no_words(opening):
    [found] = findings_of(inline(RABBIT, opening * 400 + TEXT))
    assert "divides by zero" in found.description
