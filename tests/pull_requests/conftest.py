import pytest

from tests.github.server import StandIn
from tests.pull_requests.hub import Hub
from tests.pull_requests.shop import CONFIG, app


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The folder for temporary files."""
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    return tmp_path / "scratch"


@pytest.fixture
def hub(tmp_path, monkeypatch, scratch):
    # Whatever goes wrong, git cannot leave this machine.
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with StandIn() as github:
        for name, value in github.env.items():
            monkeypatch.setenv(name, value)
        yield Hub(github, tmp_path, {"revsynth.toml": CONFIG, "app.py": app()})


@pytest.fixture
def clone(hub, tmp_path):
    return hub.clone(tmp_path / "clone")
