import os
import shutil

import pytest

from tests.support import BIN, PROJECT


@pytest.fixture
def tool(monkeypatch):
    """Finds a program that scripts/install-ci-tools installs."""
    monkeypatch.setenv("PATH", os.pathsep.join([str(PROJECT / ".tools/bin"), str(BIN), os.environ["PATH"]]))
    return lambda name: shutil.which(name) or pytest.skip(f"{name} is missing; run scripts/install-ci-tools")


@pytest.fixture
def shop(repo, tool):
    """The example project, committed, with two linters configured."""
    shutil.copytree(PROJECT / "examples/shop", repo.root, dirs_exist_ok=True)
    repo.write("revsynth.toml", "[reviewers.ruff]\n[reviewers.bandit]\n")
    repo.commit()
    return repo
