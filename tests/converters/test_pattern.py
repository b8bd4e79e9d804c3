"""A reviewer's `pattern` setting."""

import pytest

from revsynth.converters.pattern import pattern_reader
from revsynth.errors import RevsynthError
from tests.converters.reading import finding_of, findings_of, run_of

SIMPLE = r"(?P<file>\S+) at (?P<line>\d+): (?P<message>.*)"


def test_every_group_is_read():
    reader = pattern_reader(
        r"(?P<severity>\w) (?P<rule>\S+) (?P<file>\S+)@(?P<line>\d+),(?P<column>\d+) (?P<message>.+)"
    )
    found = finding_of(
        "Checking\r\n\x1b[31mE\x1b[0m H1 ./app/greet.py@6,5 No.\r\n", stem="house", form=reader
    )
    assert (found.tool, found.rule, found.severity, found.description) == ("house", "H1", "high", "No.")
    assert (found.file, found.line, found.column) == ("app/greet.py", 6, 5)


def test_a_pattern_reads_what_would_otherwise_be_json():
    assert (
        finding_of('{"says": "No."}', form=pattern_reader('"says": "(?P<message>.*)"')).description == "No."
    )


def test_silence_is_clean():
    assert findings_of("", form=pattern_reader(SIMPLE)) == ()


@pytest.mark.parametrize("output", ["a.py:3: in another shape", "[]", "All good"])
def test_output_that_matches_nothing_fails(output):
    run = run_of(output, form=pattern_reader(SIMPLE))
    assert run.status == "failed"
    assert "no line of the output matches" in run.reason


def test_a_match_that_captures_nothing_accepts_the_line():
    assert findings_of("All good\n", form=pattern_reader(SIMPLE + "|^All good")) == ()


def test_an_error_line_that_does_not_match_makes_the_run_partial():
    run = run_of("a.py at 3: No.\nerror: b.py is unreadable\n", form=pattern_reader(SIMPLE))
    assert (run.status, len(run.findings)) == ("partial", 1)
    assert "b.py is unreadable" in run.reason


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("(?P<message>.*", "not a valid regular expression"),
        ("(?P<path>.*) (?P<message>.*)", "a group named 'path'"),
        ("(?P<file>.*)", "needs a group named message"),
        (r"(?P<line>\d+) (?P<message>.*)", "needs one named file"),
    ],
)
def test_a_faulty_pattern_names_the_setting(pattern, cause):
    with pytest.raises(RevsynthError, match=f"^reviewers.house.pattern .*{cause}"):
        pattern_reader(pattern, "reviewers.house.pattern")
