import pytest

OLD = "def old(text):\n    return eval(text)\n"


@pytest.fixture
def project(repo, ruff):
    """A committed project with one old issue that would block a commit if it were new."""
    repo.write("revsynth.toml", "[reviewers.ruff]\n")
    repo.write("ruff.toml", 'lint.select = ["F", "S"]\n')
    repo.write("app.py", OLD)
    repo.commit()
    return repo
