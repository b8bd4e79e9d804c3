from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from revsynth.matching.pairing import pair, why_paired
from revsynth.tools.rules.book import RuleBook
from tests.tools.findings import linted

WINDOW = 3


def groups(*findings):
    """The partition, as the findings' places in the argument list."""
    place = {id(finding): index for index, finding in enumerate(findings)}
    paired = pair(sorted(findings, key=lambda finding: finding.line or 0), RuleBook(), WINDOW)
    return sorted(sorted(place[id(finding)] for finding in group) for group in paired)


def ruff_unused(name, **place):
    return linted("ruff/ARG001", f"Unused function argument: `{name}`", **place)


def pylint_unused(name, **place):
    return linted("pylint/W0613", f"Unused argument '{name}'", **place)


def test_names_decide_and_different_names_never_pair():
    found = groups(ruff_unused("a"), ruff_unused("b"), pylint_unused("b"), pylint_unused("c"))
    assert found == [[0], [1, 2], [3]]


def test_without_names_the_column_decides():
    found = groups(*(linted("ruff/UP031", column=c) for c in (5, 30)), linted("pylint/C0209", column=30))
    assert found == [[0], [1, 2]]


def test_what_is_left_on_a_line_pairs_from_left_to_right():
    ruff = [linted("ruff/UP031", column=column) for column in (31, 6)]
    assert groups(*ruff, *(linted("pylint/C0209", column=c) for c in (5, 30))) == [[0, 3], [1, 2]]


def test_a_nameless_finding_does_not_bridge_two_names():
    [found] = [g for g in groups(ruff_unused("a"), linted("flake8/ARG001"), pylint_unused("b")) if 1 in g]
    assert len(found) == 2


def test_a_fault_that_tools_anchor_apart_pairs_within_the_window():
    assert groups(pylint_unused("kwargs"), ruff_unused("x", line=11), ruff_unused("kwargs", line=13)) == [
        [0, 2],
        [1],
    ]
    assert groups(pylint_unused("kwargs"), ruff_unused("kwargs", line=14)) == [[0], [1]]


def test_other_faults_on_neighbouring_lines_stay_apart():
    assert groups(linted("ruff/E501"), linted("pylint/C0301", line=11)) == [[0], [1]]


def test_nested_ranges_pair_like_brackets():
    ifs = [linted("pylint/R1705", line=10, end_line=40), linted("pylint/R1705", line=12, end_line=16)]
    assert groups(*ifs, linted("ruff/RET505", line=14), linted("ruff/RET505", line=30)) == [[0, 3], [1, 2]]


def test_overlapping_rules_need_a_name_or_a_column():
    undefined = linted("ruff/F821", "Undefined name `total`")
    assert groups(undefined, linted("pylint/E0601", "Using variable 'total' before assignment")) == [[0, 1]]
    assert groups(linted("ruff/F701", column=9), linted("mypy/misc", column=9)) == [[0, 1]]
    assert groups(linted("ruff/F701", column=9), linted("mypy/misc")) == [[0], [1]]


def test_unknown_tools_pair_on_identical_text_one_to_one():
    found = groups(
        linted("a/1", column=1), linted("a/1", column=9), linted("b/2", column=9), linted("c/3", "Other")
    )
    assert found == [[0], [1, 2], [3]]


def test_thousands_on_one_line_find_their_partners():
    count = 5000
    names = [f"name{number}" for number in range(count)]
    found = groups(*map(ruff_unused, names), *map(pylint_unused, reversed(names)))
    assert found == [[number, 2 * count - 1 - number] for number in range(count)]


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        (ruff_unused("a"), pylint_unused("a"), "equivalent rules, both about `a`"),
        (ruff_unused("a"), pylint_unused("b"), None),
        (
            linted("ruff/E722", column=5),
            linted("pylint/W0702", column=5),
            "equivalent rules, at the same column",
        ),
        (
            linted("pylint/R1705"),
            linted("ruff/RET505", line=12),
            "equivalent rules, anchored at lines 10 and 12",
        ),
        (linted("a/1"), linted("b/2"), "the same message"),
        (linted("ruff/E722"), linted("pylint/C0301"), None),
    ],
)
def test_why_paired(one, other, reason):
    assert why_paired(one, other, RuleBook()) == reason


RULES = [
    "ruff/ARG001",
    "pylint/W0613",
    "flake8/ARG001",
    "ruff/F821",
    "pylint/E0601",
    "mypy/name-defined",
    "a/1",
    "b/1",
]


@st.composite
def findings(draw):
    line = draw(st.integers(1, 8))
    return linted(
        draw(st.sampled_from(RULES)),
        draw(st.sampled_from(["about `a`", "about `b`", "about nothing"])),
        line,
        column=draw(st.sampled_from([None, 1, 7])),
        end_line=draw(st.sampled_from([None, line + 2])),
    )


@given(st.lists(findings(), min_size=10, max_size=40))
def test_any_findings_are_partitioned_into_groups_that_hold_together(drawn):
    found = groups(*drawn)
    assert sorted(index for group in found for index in group) == list(range(len(drawn)))
    for one, other in (two for group in found for two in combinations([drawn[i] for i in group], 2)):
        assert why_paired(one, other, RuleBook())
        assert max(one.line, other.line) - min(f.end_line or f.line for f in (one, other)) <= WINDOW
