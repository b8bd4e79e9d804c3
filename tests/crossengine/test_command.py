import json

import pytest

from revsynth.crossengine.answers import read_answer
from revsynth.crossengine.shapes import ResearchAnswer
from revsynth.source.locator import Locator
from revsynth.source.tree import SourceTree
from revsynth.tools.base.output import InputSource
from tests.support import claim

FACTS = json.dumps({"findings": [{"fact": "It streams"}, {"fact": "It caches"}]})
PLAN = {
    "preferredApproach": 1,
    "evaluations": [{"approachIndex": 1, "feasibility": "low", "risks": ["Slow"]}],
}


@pytest.mark.parametrize(
    ("data", "engine", "status", "facts"),
    [
        (FACTS.encode("utf-16"), "ai", "ok", 2),
        (f'Here it is:\n```json\n{FACTS}\n```\nThe API said {{"error": "none"}}.', "ai", "ok", 2),
        (json.dumps({"type": "result", "subtype": "success", "result": FACTS}), "claude", "ok", 2),
        (json.dumps({"type": "result", "is_error": True, "result": "Overloaded"}), "claude", "failed", 0),
        ('{"engine": "Qwen", "findings": [{"fact": "It streams"}, {}]}', "qwen", "partial", 1),
        ('{"summary": "Skipped: no key", "findings": [{"fact": "It streams"}]}', "ai", "skipped", 0),
        ('{"findings": [], "metadata": {"error": "Timed out"}}', "ai", "failed", 0),
        ('{"findings": [{"issue": "A review, not research"}]}', "ai", "failed", 0),
        (FACTS[:-8], "ai", "failed", 1),
        ("I could not find anything.", "ai", "failed", 0),
        ("", "ai", "failed", 0),
    ],
)
def test_reading_an_answer(tmp_path, data, engine, status, facts):
    source = InputSource(Locator(SourceTree(tmp_path), []), "answer")
    answer = read_answer(data if isinstance(data, bytes) else data.encode(), source, ResearchAnswer)
    found = [each.fact for each in answer.content.findings if each.fact] if answer.content else []
    assert (answer.run.engine, answer.run.status, len(found)) == (engine, status, facts)


def test_a_failed_engine_is_exit_3_and_shows_in_the_report(work):
    inputs = work.write("claude.json", PLAN), work.write("codex.json", "")
    done = work.run("cross", "planning", *inputs, "--format", "text", code=3)
    assert "codex.json: codex failed: the output is empty" in done.stderr
    assert "Recommended: approach 1" in done.stdout
    assert "Incomplete: codex failed" in done.stdout
    work.run("cross", "planning", *inputs, "--allow-failures", "-o", "plan.json")
    assert [run["status"] for run in json.loads(work.read("plan.json"))["runs"]] == ["ok", "failed"]


def test_no_engine_is_exit_2_without_a_report(work):
    done = work.run("cross", "research", work.write("codex.json", {"status": "skipped"}), code=2)
    assert (done.stdout, "no reviewer ran" in done.stderr) == ("", True)


def test_fail_on_is_for_review(work):
    review = work.write("claude.json", {"findings": [claim("Division by zero")]})
    assert (
        "app.py:10"
        in work.run("cross", "review", review, "--fail-on", "high", "--format", "text", code=1).stdout
    )
    assert "for review" in work.run("cross", "research", review, "--fail-on", "high", code=2).stderr


def test_unlabelled_inputs_are_one_engine_and_text_stays_text(work):
    facts = {"findings": ["\x1b[2JIt streams ##[error]"]}
    done = work.run(
        "cross", "research", work.write("a.json", facts), work.write("b.json", facts), "--format", "text"
    )
    assert "ENGINE=INPUT" in done.stderr
    assert "\\x1b[2JIt streams ## [error]" in done.stdout
    assert "1 fact: 0 confirmed, 1 unsourced, 0 disputed" in done.stdout


def test_a_broken_context_is_named(work):
    done = work.run(
        "cross", "planning", work.write("a.json", PLAN), "--context", work.write("c.json", "{"), code=2
    )
    assert "cannot read c.json" in done.stderr
