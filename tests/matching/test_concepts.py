import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from revsynth.matching.concepts import concepts_for, concepts_in, vocabulary
from revsynth.matching.words import words_of
from tests.matching.findings import issues, linted, said
from tests.matching.test_pairs import B608

MISFIRES = tomllib.loads(Path(__file__).with_name("misfires.toml").read_text(encoding="utf-8"))


def test_a_cwe_points_to_one_concept():
    counts = Counter(cwe for concept in vocabulary().values() for cwe in concept.cwes)
    assert max(counts.values()) == 1
    assert [concept.name for concept in concepts_for([78, 89, 99999])] == [
        "sql-injection",
        "command-injection",
    ]


@pytest.mark.parametrize("concept", vocabulary().values(), ids=vocabulary())
def test_every_cue_finds_its_concept(concept):
    assert re.fullmatch(r"[a-z]+(-[a-z]+)*", concept.name)
    for cue in concept.cues:
        first, *others = (part.split(", ") for part in cue.split(" + "))
        for phrase in first:
            assert concept in concepts_in(" ".join([phrase, *(other[-1] for other in others)])), phrase


@pytest.mark.parametrize("concept", vocabulary().values(), ids=vocabulary())
def test_every_cue_has_a_near_miss_that_it_does_not_match(concept):
    texts = MISFIRES.get(concept.name, "").splitlines()
    assert len(texts) == len(concept.cues)
    assert [text for text in texts if concept in concepts_in(text)] == []


def test_a_cues_phrases_must_be_near_and_in_one_sentence():
    assert not concepts_in("Check the password. The width is hardcoded")
    assert concepts_in("The password is hardcoded")
    assert not concepts_in("The password field sits in a form whose width in pixels is hardcoded")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("getUserID doesn't", "get user id does not"),
        ("HTTPServer's URLs, SQLi and MD5", "http server s urls sqli and md 5"),
        ("Überprüfung не работает", "überprüfung не работает"),
    ],
)
def test_words(text, words):
    assert words_of(text) == words.split()


@pytest.mark.parametrize(
    ("topic", "wordings"),
    [
        (
            "sql-injection",
            ["SQL injection", "Input reaches the query", "The query is built with an f-string"],
        ),
        ("hardcoded-secret", ["Hard-coded API key", "Credentials committed in source"]),
        ("null-dereference", ["Missing null check", "`user` may be None", "Throws NullPointerException"]),
        ("resource-leak", ["The file is never closed", "Leaks a file descriptor"]),
        ("", ["The total is wrong", "Input is not validated", "Typo in the message"]),
    ],
)
def test_a_topic_survives_rewording(topic, wordings):
    assert {issues(said(text))[0].topic for text in wordings} == {topic}


def test_a_consequence_is_not_the_topic():
    text = "The connection is never closed on this path. Under load the pool empties and workers deadlock."
    assert issues(said(text))[0].topic == "resource-leak"


def test_a_fingerprint_survives_a_linter_joining():
    model, linter = said("Input reaches the query", code="run(q)"), linted(*B608, code="run(q)")
    assert len({issues(*found)[0].fingerprint for found in ([model], [linter], [model, linter])}) == 1
