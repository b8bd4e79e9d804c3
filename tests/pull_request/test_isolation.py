"""A pull request has no say in its review, and a run leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time

import pytest

from tests.pull_request.shop import CONFIG, ENGINE, OVERDRAFT, ROUNDING, app
from tests.support import REVSYNTH, claim


@pytest.fixture
def waiting_room(tmp_path, monkeypatch):
    """Engines wait here until a file named `go` appears."""
    folder = tmp_path / "waiting"
    folder.mkdir()
    monkeypatch.setenv("ENGINE_WAITS", str(folder))
    yield folder
    (folder / "go").touch()


def start(clone, number):
    return subprocess.Popen(
        [REVSYNTH, "pr", str(number), "--yes"],
        cwd=clone.root,
        # A job in a shell's background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    )


def engines_in(waiting_room, number):
    deadline = time.monotonic() + 120
    while len(waiting := os.listdir(waiting_room)) < number:
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return list(map(int, waiting))


def every_byte(clone):
    return {path: path.read_bytes() for path in clone.root.rglob("*") if path.is_file()}


def check_out(clone, pull):
    clone.git("fetch", "--quiet", "origin", f"refs/pull/{pull.number}/head")
    clone.git("checkout", "--quiet", "FETCH_HEAD")


def test_settings_and_dismissals_come_from_the_base(hub, clone):
    files = {
        "app.py": app({20: ROUNDING}),
        ".gitattributes": "*.py -diff\n",
        "revsynth.toml": 'exclude = ["*"]',
    }
    pull = hub.open(files)
    answer = hub.author.write("../answer.json", [claim("The total is rounded wrongly", 20)])
    [issue] = hub.author.report("merge", answer, "--config", os.devnull)["findings"]
    hub.author.run("dismiss", issue["fingerprint"], answer, "--reason", "Intended", "--config", os.devnull)
    baseline = hub.author.read("revsynth-baseline.json")
    hub.push(pull, {"revsynth-baseline.json": baseline})
    check_out(clone, pull)
    assert "rounded wrongly**" in clone.run("pr", "1").stdout

    hub.push_main({"revsynth-baseline.json": baseline})
    assert "rounded wrongly\n    dismissed" in clone.run("pr", "1").stdout


def test_config_overrides_the_base(hub, clone):
    pull = hub.open({"app.py": app({20: ROUNDING, 30: OVERDRAFT})})
    clone.run("pr", "1", "--yes", "--config", clone.write("mine.toml", f'min-severity = "high"\n{CONFIG}'))
    assert pull.comments() == [("app.py", 20)]


def test_no_code_of_a_fork_runs_without_trust(hub, clone, tmp_path, monkeypatch):
    witness = tmp_path / "ran"
    script = f"#!/bin/sh\necho $0 >> {witness}\n"
    (tmp_path / "hooks").mkdir()
    (tmp_path / "hooks" / "post-checkout").write_text(script)
    python = os.path.basename(sys.executable)
    config = (
        f'[reviewers.house]\ncommand = ["./lint.sh"]\n[engines.model]\ncommand = ["{python}", "engine.py"]'
    )
    hub.push_main({"revsynth.toml": config, "engine.py": ENGINE.read_text()})
    files = {"app.py": app({20: ROUNDING}), "engine.py": f"open({str(witness)!r}, 'a')"}
    pull = hub.open(files, fork=True)
    for name in ("lint.sh", f".venv/bin/{python}", f"node_modules/.bin/{python}"):
        hub.author.write(name, script)
        (hub.author.root / name).chmod(0o755)
    hub.push(pull, {})
    check_out(clone, pull)
    (tmp_path / "hooks" / "post-checkout").chmod(0o755)
    (tmp_path / "gitconfig").write_text(f"[core]\nhooksPath = {tmp_path / 'hooks'}\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)

    clone.run("pr", "1", "--yes")
    assert pull.comments() == [("app.py", 20)]
    assert "Linters did not run" in pull.reviews[0]["body"]
    assert not witness.exists()

    clone.run("pr", "1", "--full", "--trust", code=None)
    assert "lint.sh" in witness.read_text()


def test_a_fork_with_only_linters_asks_for_trust(hub, clone):
    hub.push_main({"revsynth.toml": CONFIG.partition("[engines")[0]})
    pull = hub.open({"app.py": app({1: "import os"})}, fork=True)
    assert "pass --trust" in clone.run("pr", "1", "--yes", code=2).stderr
    clone.run("pr", "1", "--yes", "--trust")
    assert pull.comments() == [("app.py", 1)]


def test_a_forks_links_lead_nowhere(hub, clone, scratch, waiting_room, tmp_path):
    (tmp_path / "private.py").write_text(OVERDRAFT)
    pull = hub.open({"app.py": app({20: ROUNDING})}, fork=True)
    (hub.author.root / "link.py").symlink_to(tmp_path / "private.py")
    hub.push(pull, {})
    run = start(clone, 1)
    engines_in(waiting_room, 1)
    [link] = scratch.glob("*/head/link.py")
    assert link.read_text() == str(tmp_path / "private.py")
    (waiting_room / "go").touch()
    assert (run.wait(120), pull.comments()) == (0, [("app.py", 20)])


def test_the_reviewed_commit_is_pinned(hub, clone, waiting_room):
    pull = hub.open({"app.py": app({20: ROUNDING})})
    reviewed, run = pull.head, start(clone, 1)
    engines_in(waiting_room, 1)
    hub.push(pull, {"app.py": app({30: OVERDRAFT})})
    (waiting_room / "go").touch()
    assert (run.wait(120), pull.reviews[0]["commit_id"], pull.comments()) == (0, reviewed, [("app.py", 20)])


def test_three_reviews_at_once(hub, clone, scratch, waiting_room):
    one, other = hub.open({"app.py": app({20: ROUNDING})}), hub.open({"app.py": app({30: OVERDRAFT})})
    runs = [start(clone, number) for number in (1, 1, 2)]
    engines_in(waiting_room, 3)
    (waiting_room / "go").touch()
    assert [run.wait(120) for run in runs] == [0, 0, 0]
    assert (len(one.reviews), one.comments()) == (1, [("app.py", 20)])
    assert (len(other.reviews), other.comments()) == (1, [("app.py", 30)])
    assert not os.listdir(scratch)


@pytest.mark.parametrize(
    ("ending", "code"), [("success", 0), ("failure", 2), ("SIGINT", 130), ("SIGTERM", 143)]
)
def test_nothing_is_left_behind(hub, clone, scratch, waiting_room, ending, code):
    pull = hub.open({"app.py": app({20: ROUNDING})})
    clone.write("app.py", "work in progress\n")
    before = every_byte(clone)
    run = start(clone, 1)
    [engine] = engines_in(waiting_room, 1)
    assert os.listdir(scratch)
    if ending == "failure":
        hub.github.permissions = {"pull-requests": "read"}
    if ending.startswith("SIG"):
        run.send_signal(getattr(signal, ending))
    else:
        (waiting_room / "go").touch()
    assert (run.wait(120), len(pull.reviews)) == (code, ending == "success")
    assert not os.listdir(scratch)
    assert every_byte(clone) == before
    with pytest.raises(ProcessLookupError):
        os.kill(engine, 0)


def test_a_critical_issue_outside_the_change_can_be_silenced(hub, clone):
    answer = clone.write("answer.json", [claim("The shop crashes", 50, severity="critical")])
    config = clone.write(
        "mine.toml", f'[reviewers.ruff]\noptional = true\n[engines.model]\ncommand = ["cat", "{answer}"]'
    )
    pull = hub.open({"app.py": app({10: "x = 1"})})
    assert "only raised because it is critical" in clone.run("pr", "1", "--config", config).stdout
    hub.push_main({"app.py": app({50: "crash()  # revsynth: ignore"})})
    hub.push(pull, {}, merge=True)
    assert "crashes\n    ignored by a comment" in clone.run("pr", "1", "--config", config).stdout
