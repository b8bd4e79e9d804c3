from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from revsynth.matching import linkage
from tests.matching.findings import groups, issues, linted, said
from tests.matching.test_pairs import B608, PAIRS
from tests.support import claim

SQL = "User input reaches the query"
TEXTS = [text for pair in PAIRS[:30] for text in pair.values[:2]]
findings = st.builds(
    said,
    st.sampled_from(TEXTS) | st.text(min_size=1),
    st.none() | st.integers(1, 8),
    st.sampled_from(["claude", "codex", "gemini"]),
)


def test_lines_do_not_chain():
    assert groups(said(SQL, 10), said(SQL, 13, "codex"), said(SQL, 16, "gemini")) == [[0, 1], [2]]


def test_a_finding_about_two_things_does_not_bridge_them():
    found = groups(
        said("`user` may be None"),
        said("`user` and `order` may be None", engine="codex"),
        said("`order` may be None", engine="gemini"),
    )
    assert found in ([[0, 1], [2]], [[0], [1, 2]])


def test_a_long_finding_about_two_things_does_not_bridge_them():
    rounding = (
        "The total is rounded for each line item, so the invoice drifts by several cents on large orders"
    )
    currency = "The exchange rate is fetched at render time, so reprinting an old receipt changes its amount"
    both = said(f"{rounding}. Also, {currency}", engine="codex")
    found = groups(said(rounding), both, said(currency, engine="gemini"))
    assert found in ([[0, 1], [2]], [[0], [1, 2]])


def test_one_more_model_does_not_split_a_linter_from_an_issue():
    bandit = linted(
        "bandit", "B307", "Use of possibly insecure function - consider using safer ast.literal_eval."
    )
    first = "The handler class name from the config file is passed to `eval`, so a config file can run arbitrary code"
    further = (
        "eval on the handler class name allows arbitrary code execution from the config file",
        "The handler class name in the config file is run as Python, so a config file can run any code",
    )
    assert groups(bandit, said(first)) == [[0, 1]]
    assert groups(bandit, said(further[1])) == [[0], [1]]
    for second, third in permutations(further):
        found = [bandit, said(first), said(second, engine="codex"), said(third, engine="gemini")]
        assert (groups(*found[:3]), groups(*found)) == ([[0, 1, 2]], [[0, 1, 2, 3]])


def test_one_engine_needs_overlapping_lines():
    assert groups(said(SQL, 10), said("SQL injection", 11)) == [[0], [1]]
    assert groups(said(SQL, 10, end_line=11), said("SQL injection", 11)) == [[0, 1]]


def test_a_model_joins_the_nearer_of_a_linters_two():
    assert groups(linted(*B608, line=10), linted(*B608, line=13), said(SQL, 12)) == [[0], [1, 2]]


def test_a_model_joins_linters_that_are_already_paired():
    ruff = linted("ruff", "S608", "Possible SQL injection vector through string-based query construction")
    assert groups(linted(*B608), ruff, said(SQL, 11)) == [[0, 1, 2]]


@given(st.lists(findings, max_size=12), st.randoms())
def test_order_has_no_effect(given_findings, random):
    assert issues(*given_findings) == issues(*random.sample(given_findings, len(given_findings)))


@given(st.lists(findings, max_size=8), st.lists(st.sampled_from(TEXTS), max_size=8))
def test_other_files_have_no_effect(own, texts):
    together = issues(*own, *(said(text, file="other.py") for text in texts))
    assert [issue for issue in together if issue.file == "app.py"] == list(issues(*own))


def test_the_hash_seed_has_no_effect(work):
    for number, engine in enumerate(("claude", "codex")):
        work.write(f"{engine}.json", {"findings": [claim(pair.values[number]) for pair in PAIRS]})
    reports = {
        work.run(
            "merge", "claude.json", "codex.json", "--format", "json", env={"PYTHONHASHSEED": seed}
        ).stdout
        for seed in ("1", "2")
    }
    assert len(reports) == 1


@pytest.mark.parametrize("line", [10, None])
def test_a_crowd_takes_a_bounded_number_of_comparisons_each(monkeypatch, line):
    comparisons, score = [], linkage.score
    monkeypatch.setattr(linkage, "score", lambda *pair: comparisons.append(1) or score(*pair))
    crowd = [said(f"Missing null check on `item{n}`", line) for n in range(1000)]
    crowd += [said(f"`item{n}` may be None", line, "codex") for n in range(1000)]
    assert groups(*crowd) == [[n, n + 1000] for n in range(1000)]
    assert len(comparisons) < 20 * len(crowd)
