import json

from hypothesis import given
from hypothesis import strategies as st

from revsynth.matching import linkage
from revsynth.matching.evidence import why_merged
from revsynth.tools.rules.book import RuleBook
from tests.converters.bots.posts import inline
from tests.matching.findings import groups, issues, linted, said
from tests.matching.test_pairs import B608

KEY = "The test builds its key as `owner:number`, but `make_key` returns `number:owner`, so the lookup never matches."
KEY_AGAIN = (
    "`make_key` returns the number before the owner. The test's key has the other order and never matches."
)
OTHER = "`make_key` raises ValueError when the owner is empty, which happens for deleted accounts."


def posted(text, line=10, bot="bugbot", file="app.py", **more):
    return said(text, line, bot, file, is_posted=True, **more)


def test_two_bots_merge_across_files_and_keep_their_places():
    found = (
        posted(KEY, 80, file="tests/test_app.py"),
        posted(KEY_AGAIN, 12, "copilot"),
        posted(OTHER, 12, "gemini"),
    )
    merged, other = sorted(issues(*found), key=lambda issue: -len(issue.members))
    assert {(member.file, member.line) for member in merged.members} == {
        ("tests/test_app.py", 80),
        ("app.py", 12),
    }
    assert other.description == OTHER
    assert why_merged(found[0], found[1:], RuleBook())[1].endswith(
        "posted on tests/test_app.py and on app.py"
    )


def test_only_comments_merge_across_places():
    assert groups(posted(KEY), said(KEY_AGAIN, 80)) == [[0], [1]]
    alerts = [linted(tool, "key", KEY, line, is_posted=True) for tool, line in (("one", 1), ("two", 80))]
    assert groups(*alerts) == [[0], [1]]


def test_a_resolved_comment_does_not_hide_an_open_one():
    [shown] = issues(posted(KEY, hidden="resolved"), posted(KEY_AGAIN, 80, "copilot"))
    assert [member.description for member in shown.members] == [KEY_AGAIN]


def test_one_kind_of_fault_in_two_places_is_two_issues():
    one, other = "The search term is open to SQL injection", "SQL injection through the report's sort column"
    assert groups(posted(one), posted(other, 80, "copilot")) == [[0], [1]]


def test_a_few_words_do_not_reach_another_place():
    text = "Unused import `os`"
    assert groups(posted(text), posted(text, 10, "copilot", "other.py")) == [[0], [1]]
    assert groups(posted("Unused import"), posted("Unused import", 80, "copilot")) == [[0], [1]]
    assert groups(posted(text), posted("`os` is imported but never used", 80, "copilot")) == [[0, 1]]


def test_a_linter_that_agrees_with_a_comment_does_not_draw_others_to_it():
    far = "The report's sort column comes from the request and is concatenated into the SQL query, an injection."
    found = (
        linted(*B608),
        posted("SQL injection through the search term"),
        posted(far, 80, "copilot", "other.py"),
    )
    assert groups(*found) == [[0, 1], [2]]


def test_a_comment_merges_with_a_models_finding_on_its_lines():
    assert groups(posted(KEY), said(KEY_AGAIN, 12)) == [[0, 1]]


def test_a_bot_that_comments_on_two_places_has_seen_two_faults():
    assert groups(posted(KEY), posted(KEY_AGAIN, 80), posted(KEY, file="other.py")) == [[0], [1], [2]]
    assert len(issues(posted(KEY), posted(KEY, file="other.py"), posted(KEY_AGAIN, 80, "copilot"))) == 2


def test_a_bots_summary_repeats_its_comment():
    assert groups(posted(KEY, title="Wrong key"), posted(KEY_AGAIN, 80, title="Wrong key")) == [[0, 1]]
    assert groups(posted(KEY), posted(KEY_AGAIN, None, file=None)) == [[0, 1]]


comments = st.builds(
    posted,
    st.sampled_from([KEY, KEY_AGAIN, OTHER]),
    st.sampled_from([None, 10, 11, 80]),
    st.sampled_from(["bugbot", "copilot", "gemini"]),
    st.sampled_from([None, "app.py", "other.py"]),
)


@given(st.lists(comments, max_size=8), st.randoms())
def test_nothing_is_lost_and_order_has_no_effect(found, random):
    result = issues(*found)
    assert result == issues(*random.sample(found, len(found)))
    assert sum(len(issue.members) for issue in result) == len(found)
    assert len({issue.fingerprint for issue in result}) == len(result)


def test_shards_join_when_they_are_merged(work):
    posts = [
        inline("cursor[bot]", KEY, 1, "tests/test_app.py", 80),
        inline("gemini-code-assist[bot]", OTHER, 2, "app.py"),
        inline("Copilot", KEY_AGAIN, 3, "app.py"),
    ]
    inputs = [work.write(f"{number}.json", [post]) for number, post in enumerate(posts)]
    whole = work.run("merge", *inputs, "--format", "sarif").stdout
    assert len(json.loads(whole)["runs"][0]["results"]) == 2
    for alone in inputs:
        rest = [name for name in inputs if name != alone]
        shard = work.write("shard.sarif", work.run("merge", *rest, "--format", "sarif").stdout)
        assert work.run("merge", shard, alone, "--format", "sarif").stdout == whole


def test_many_comments_take_a_bounded_number_of_comparisons_each(monkeypatch):
    comparisons, score = [], linkage.score
    monkeypatch.setattr(linkage, "score", lambda *pair: comparisons.append(1) or score(*pair))
    found = [posted(KEY.replace("make_key", f"key{n}"), file=f"test{n}.py") for n in range(300)]
    found += [
        posted(KEY.replace("make_key", f"key{n}"), bot="copilot", file=f"app{n}.py") for n in range(300)
    ]
    assert groups(*found) == [[n, n + 300] for n in range(300)]
    assert len(comparisons) < 30 * len(found)


def test_like_titles_join_comments_that_go_on_differently():
    ours = posted(
        "`load_rates` is defined at the top of the module and again near its end, with a different default. Python "
        "keeps the later definition, so the first is dead code that was probably left behind by a merge.",
        title="Duplicate load_rates definition in the pricing module",
    )
    text = (
        "Callers get whichever of the two definitions comes last in the file, and editing the other has no effect. "
        "Also, `RATES_DIR` is created at import time, which is risky under test discovery."
    )
    theirs = posted(text, 90, "coderabbit", title="Remove the duplicated `load_rates()` definition.")
    assert groups(ours, theirs) == [[0, 1]]
    assert groups(ours, posted(text, 90, "coderabbit", title="Create the folder lazily.")) == [[0], [1]]
