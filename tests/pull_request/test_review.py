"""A first review: finding the pull request, running reviewers, and laying the comments out."""

import json
import os
import pty
import subprocess

import pytest

from tests.github.server import rate_limited
from tests.pull_request.hub import NAME, URL
from tests.pull_request.shop import CONFIG, INJECTION, OVERDRAFT, ROUNDING, app
from tests.support import REVSYNTH


def payload(clone, *arguments, **options):
    return json.loads(clone.run("pr", "1", "--dry-run", *arguments, **options).stdout)


def test_specialists_and_linters_end_in_one_review(hub, clone):
    pull = hub.open({"app.py": app({1: "import os", 20: ROUNDING, 40: INJECTION})})
    done = clone.run("pr", f"{URL}/pull/1/files", "--yes")
    [review] = pull.reviews
    assert (review["event"], review["commit_id"]) == ("COMMENT", pull.head)
    assert pull.comments() == [("app.py", 40), ("app.py", 20), ("app.py", 1)]
    assert "code-quality-reviewer (model), ruff, security-reviewer (model)" in review["body"]
    assert review["comments"][0]["body"].startswith("🚨 **CRITICAL - A password is hard-coded**")
    assert "```suggestion\n```" in review["comments"][2]["body"]
    assert "By severity\n    1  🚨 critical" in done.stdout
    assert "By file\n    3  app.py" in done.stdout
    assert "The total is rounded wrongly" in done.stdout
    assert review["url"] in done.stderr


def test_the_preview_reads_as_github_will_show_it(hub, clone):
    text = r"Is a[0] < b*2 & _c, as in `\[&lt;`"
    hub.open({"app.py": app({20: f"x = 1  # quality high: {text}"})})
    assert f"IMPORTANT - {text}**" in clone.run("pr", "1").stdout


def test_nothing_is_posted_without_consent(hub, clone):
    pull = hub.open({"app.py": app({20: ROUNDING})})
    assert "--yes" in clone.run("pr", "1", stdin="y\n").stderr
    assert [comment["line"] for comment in payload(clone, "--yes")["comments"]] == [20]
    assert not pull.reviews


@pytest.mark.parametrize(("keys", "posted"), [("7\nwhat\n1 3\ny\n", [[("app.py", 20)]]), ("2\nn\n", [])])
def test_single_comments_can_be_dropped_at_the_prompt(hub, clone, keys, posted):
    pull = hub.open({"app.py": app({20: ROUNDING, 30: OVERDRAFT, 40: INJECTION})})
    keyboard, terminal = pty.openpty()
    os.write(keyboard, keys.encode())
    subprocess.run([REVSYNTH, "pr", "1"], cwd=clone.root, stdin=terminal, check=True, timeout=120)
    os.close(keyboard)
    os.close(terminal)
    assert [pull.comments(number) for number in range(len(pull.reviews))] == posted


def test_the_current_branch_names_the_pull_request(hub, clone):
    assert "no open pull request from main" in clone.run("pr", code=2).stderr
    hub.open({"app.py": app({10: OVERDRAFT})})
    pull = hub.open({"app.py": app({20: ROUNDING})})
    clone.git("fetch", "--quiet")
    clone.git("checkout", "--quiet", "-b", "mine", f"origin/{pull.branch}")
    clone.write("app.py", "uncommitted work\n")
    clone.run("pr", "--yes")
    assert pull.comments() == [("app.py", 20)]


def test_it_needs_no_clone(hub, work):
    pull = hub.open({"app.py": app({20: ROUNDING})})
    work.run("pr", "1", "--repo", NAME, "--yes")
    assert pull.comments() == [("app.py", 20)]


def test_a_shallow_clone_far_behind_its_base_is_enough(hub, tmp_path):
    pull = hub.open({"app.py": app({20: ROUNDING})})
    hub.author.git("checkout", "--quiet", "main")
    for _ in range(70):
        hub.author.git("commit", "--quiet", "--allow-empty", "--message=More")
    hub.push_main({"other.py": OVERDRAFT})
    actions = {"GITHUB_REPOSITORY": NAME, "GITHUB_REF": "refs/pull/1/merge"}
    hub.clone(tmp_path / "shallow", "--depth=1").run("pr", "--yes", env=actions)
    assert pull.comments() == [("app.py", 20)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["9"], "Either it does not exist"),
        ([f"{URL}/issues/1"], "neither the number nor the URL of a pull request"),
        ([f"{URL}/pull/1", "--repo", "acme/other"], "but the URL is in acme/shop"),
        (["1", "--agents", "securty"], "Did you mean 'security'?"),
    ],
)
def test_mistakes_are_explained(hub, clone, arguments, message):
    hub.open({"app.py": app({20: ROUNDING})})
    assert message in clone.run("pr", *arguments, code=2).stderr


@pytest.mark.parametrize(
    ("title", "files", "specialists"),
    [
        ("Add OAuth2 support for Google login", {"login.ts": "authentication(token)"}, ["security"]),
        (
            "Optimize user queries with indexes",
            {"UserRepository.ts": "database.query()", "migrations/add-indexes.sql": "CREATE INDEX i;"},
            ["performance"],
        ),
        (
            "Refactor auth module",
            {f"m{n}.ts": "session.password" for n in range(25)},
            ["performance", "security"],
        ),
        ("Credit the author", {"about.ts": "author"}, []),
    ],
)
def test_the_content_selects_the_specialists(hub, clone, title, files, specialists):
    hub.open(files, title)
    names = ", ".join(f"{name}-reviewer (model)" for name in ["code-quality", *specialists])
    assert f"**Reviewers**: {names}<br>" in payload(clone)["body"]


def test_what_no_hunk_can_take_goes_in_the_body(hub, clone):
    files = {"app.py": app({20: ROUNDING}), "huge.py": OVERDRAFT, "logo.png": b"\0\1"}
    pull = hub.open(files)
    pull.without_patch = ("huge.py",)
    clone.run("pr", "1", "--yes")
    assert pull.comments() == [("app.py", 20)]
    assert "Stock may go below zero**\n\n📍 `huge.py:1`" in pull.reviews[0]["body"]
    assert len(hub.github.received("POST", "/reviews")) == 1


def test_a_break_far_from_the_change_is_reported(hub, clone):
    hub.push_main({"app.py": app({1: "os = 1", 30: "print(old)", 50: "print(os.name)"})})
    pull = hub.open({"app.py": app({30: "print(old)", 50: "print(os.name)"})})
    clone.run("pr", "1", "--yes")
    assert pull.comments() == []
    assert "Undefined name `os`**\n\n📍 `app.py:50`" in pull.reviews[0]["body"]
    assert "1 outside the change" in pull.reviews[0]["body"]


def test_a_large_review_is_paged_waits_out_limits_and_fits(hub, clone):
    faults = {f"m{n:03}.py": f"x = 1  # quality high: Fault {n} {'is long ' * 200}\n" for n in range(120)}
    pull = hub.open({f"a{n:03}.txt": "text\n" for n in range(100)} | faults)
    hub.github.fail("GET", "/files", rate_limited(retry_after=0))
    hub.github.fail("POST", "/reviews", rate_limited(429, retry_after=0))
    clone.run("pr", "1", "--yes")
    assert pull.comments() == [(name, 1) for name in list(faults)[:30]]
    assert "120 comments, 90 of them below" in pull.reviews[0]["body"]


def test_a_failed_specialist_is_named_and_the_rest_go_on(hub, clone):
    pull = hub.open({"app.py": app({20: ROUNDING, 40: INJECTION})})
    assert "out of credit" in clone.run("pr", "1", "--yes", env={"ENGINE_FAILS": "security"}, code=3).stderr
    assert pull.comments() == [("app.py", 20)]
    assert "security-reviewer (model) failed\n" in pull.reviews[0]["body"]


def test_without_any_reviewer_nothing_is_posted(hub, clone):
    pull = hub.open({"notes.md": "Words\n"})
    assert "Nothing to review" in clone.run("pr", "1", "--yes").stderr
    hub.push(pull, {"app.ts": "let x = 1\n"})
    assert "no reviewer ran" in clone.run("pr", "1", "--yes", env={"ENGINE_FAILS": "quality"}, code=2).stderr
    assert not pull.reviews


def test_artifacts_keep_each_phase_and_every_discard(hub, clone):
    hub.push_main({"old.py": "print(1)\n" * 50})
    hub.open({"app.py": app({20: ROUNDING, 30: "print(2)  # quality medium: Use a log, not a print call"})})
    clone.run("pr", "1", "--artifacts", "kept")
    kept = {path.stem: json.loads(path.read_text()) for path in (clone.root / "kept").iterdir()}
    assert kept["shared_context"]["codebase_patterns"]["print_debugging"]["count"] == 51
    assert kept["shared_context"]["review_history"]["mode"] == "first"
    assert len(kept["code-quality-reviewer_output"]["findings"]) == 2
    assert [each["reason"] for each in kept["discarded_findings"]] == ["intentional_pattern"]
    assert [each["line_start"] for each in kept["sorted_findings"]] == [20]
    assert kept["formatted_findings"][0]["body"].startswith("⚠️ **IMPORTANT - The total is rounded wrongly**")


def decisions(*made):
    return json.dumps(
        {"decisions": [dict(zip(("id", "action", "into", "reason"), d, strict=True)) for d in made]}
    )


def test_a_model_curates_but_cannot_drop_security(hub, clone):
    hub.push_main({"revsynth.toml": f'curator = "model"\n{CONFIG}'})
    nit = "x = 1  # quality low: Too terse"
    hub.open({"app.py": app({20: ROUNDING, 21: OVERDRAFT, 40: INJECTION, 50: nit})})
    answer = decisions(
        ("f1", "discard", None, "too_minor"),
        ("f3", "merge", "f2", None),
        ("f4", "discard", None, "too_minor"),
    )
    envelope = {"type": "result", "subtype": "success", "result": f"Here:\n```json\n{answer}\n```"}
    comments = payload(clone, env={"ENGINE_DECIDES": json.dumps(envelope)})["comments"]
    assert [comment["line"] for comment in comments] == [40, 20]
    assert "The total is rounded wrongly + Stock may go below zero" in comments[1]["body"]


@pytest.mark.parametrize(
    "answer", ["Looks good!", decisions(("f9", "keep", None, None)), decisions(("f1", "rewrite", None, None))]
)
def test_the_rules_decide_when_the_curator_fails(hub, clone, answer):
    hub.push_main({"revsynth.toml": f'curator = "model"\n{CONFIG}'})
    hub.open({"app.py": app({20: ROUNDING})})
    review = payload(clone, env={"ENGINE_DECIDES": answer})
    assert [comment["line"] for comment in review["comments"]] == [20]
    assert "The curator model failed, so rules chose the comments" in review["body"]


def test_all_agents_runs_every_specialist(hub, clone):
    hub.open({"app.py": app({20: ROUNDING})})
    assert "performance-reviewer (model), ruff, security-reviewer" in payload(clone, "--all-agents")["body"]


def test_a_pull_request_cannot_ignore_its_own_findings(hub, clone):
    hub.open({"app.py": app({1: "import os  # revsynth: ignore"})})
    assert [comment["line"] for comment in payload(clone)["comments"]] == [1]


def test_an_optional_engines_outage_leaves_the_commit_to_be_reviewed(hub, clone):
    config = clone.write("mine.toml", CONFIG.replace("[engines.model]", "[engines.model]\noptional = true"))
    pull = hub.open({"app.py": app({20: ROUNDING})})
    clone.run("pr", "1", "--yes", "--config", config, env={"ENGINE_FAILS": "quality"})
    clone.run("pr", "1", "--yes", "--config", config)
    assert [pull.comments(number) for number in range(len(pull.reviews))] == [[], [("app.py", 20)]]


def test_what_was_previewed_is_posted_without_asking_again(hub, clone):
    pull = hub.open({"app.py": app({20: ROUNDING})})
    payload(clone)
    clone.run("pr", "1", "--yes", env={"ENGINE_FAILS": "quality"})
    assert pull.comments() == [("app.py", 20)]
