"""What quiets a staged check is named, also where the commit will not hold it."""

HEADING = "Edits that are not staged can silence issues in 1 place"


def test_a_dismissal_that_is_not_staged_is_listed(repo, ruff):
    repo.git("add", repo.write("app.py", "print(missing)\n"))
    issue = repo.report("check", "--staged", code=1)["findings"][0]
    repo.run("dismiss", issue["fingerprint"], "--reason", "It is injected")
    warning = repo.run("check", "--staged").stderr
    assert HEADING in warning
    assert "It is injected" in warning
    repo.git("add", "revsynth-baseline.json")
    assert HEADING not in repo.run("check", "--staged").stderr


def test_an_unstaged_setting_is_listed_unless_the_file_is_untracked(repo, ruff):
    repo.git("add", repo.write("app.py", "print(missing)\n"))
    repo.write("revsynth.toml", 'fail-on = "never"\n')
    assert HEADING not in repo.run("check", "--staged").stderr
    repo.git("add", repo.write("revsynth.toml", 'fail-on = "high"\n'))
    repo.write("revsynth.toml", 'fail-on = "never"\n')
    assert f"{HEADING}:\n  changed setting  revsynth.toml  fail-on" in repo.run("check", "--staged").stderr
