import pytest

from tests.lsp.editor import Editor


@pytest.fixture(scope="session")
def _server():
    with Editor(rootUri="untitled:none") as editor:
        yield editor


@pytest.fixture
def editor(_server):
    """One server serves all tests, since starting it takes longer than they do. Each adds its own folder."""
    yield _server
    folders = [{"uri": uri, "name": ""} for uri in _server.settings]
    _server.notify("workspace/didChangeWorkspaceFolders", event={"added": [], "removed": folders})
    _server.request("revsynth/findings")
    _server.settings.clear()
    _server.received.clear()
    _server.choice = None
