import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from revsynth.crossengine.statements import Statement, claims_of

TABLES = tomllib.loads(Path(__file__).with_name("statements.toml").read_text(encoding="utf-8"))
PAIRS = [(label, pair) for label, pairs in TABLES.items() for pair in pairs.splitlines()]
NODE = ["Node 18 reaches end of life in 2025", "Node 20 reaches end of life in 2026"]


def relation(one, other):
    claims = claims_of([Statement("claude", one), Statement("codex", other)])
    return "agree" if len(claims) == 1 else "contradict" if claims[0].rivals else "unrelated"


@pytest.mark.parametrize(("label", "pair"), PAIRS)
def test_pairs(label, pair):
    one, other = pair.split(" | ")
    assert relation(one, other) == relation(other, one) == label


@pytest.mark.parametrize(
    ("pair", "seen_as"),
    [
        ("No rollback path | The change cannot be undone", "unrelated"),
        ("The library is MIT licensed | The library is Apache licensed", "unrelated"),
        ("The proxy calls the gateway | The gateway calls the proxy", "agree"),
        ("All drivers support pooling | Some drivers support pooling", "agree"),
        ("The client supports HTTP/2 | The client supports HTTP/3", "contradict"),
    ],
)
def test_the_documented_blind_spots(pair, seen_as):
    assert relation(*pair.split(" | ")) == seen_as


def test_an_engine_does_not_contradict_itself():
    statements = [Statement("claude", text) for text in NODE] + [Statement("codex", NODE[1] + " (April)")]
    assert [(claim.places, claim.rivals) for claim in claims_of(statements)] == [([0], []), ([1, 2], [])]


texts = st.text() | st.sampled_from([text for _, pair in PAIRS for text in pair.split(" | ")])


@given(st.lists(st.builds(Statement, st.sampled_from(["claude", "codex"]), texts), max_size=10))
def test_every_statement_is_in_one_claim(statements):
    places = [place for claim in claims_of(statements) for place in claim.places]
    assert sorted(places) == list(range(len(statements)))
