"""A real llama.cpp server with a very small model. It tests the protocol, not the reviews: `make test-model`."""

import os
import socket
import subprocess
import time

import httpx
import pytest

from tests.support import PROJECT

pytestmark = pytest.mark.skipif("REVSYNTH_TEST_MODEL" not in os.environ, reason="opt in with make test-model")

SOURCE = 'def find(db, name):\n    return db.execute("SELECT * FROM users WHERE name = " + name)\n'


@pytest.fixture
def url():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    tools = PROJECT / ".tools"
    command = [tools / "llama/bin/llama-server", "--model", tools / "smollm.gguf", "--port", str(port)]
    settings = "--offline --no-ui --host 127.0.0.1 -c 4096 -np 1 -t 1 --seed 1"
    # Left to itself, so small a model repeats one phrase until the context is full.
    settings += " -n 700 --dry-multiplier 0.8 --repeat-penalty 1.2"
    with subprocess.Popen([*command, *settings.split()], stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not is_healthy(f"http://127.0.0.1:{port}/health"):
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def is_healthy(address):
    try:
        return httpx.get(address).is_success
    except httpx.TransportError:
        return False


def test_a_real_server_answers_and_its_invented_locations_are_handled(repo, programs, url):
    repo.write("revsynth.toml", f'[engines.local]\nurl = "{url}"\nmodel = "smollm"\ntimeout = 280')
    repo.commit()
    repo.write("app.py", SOURCE)
    report = repo.report("check", "--all-agents", code=None)

    # A model this small often rambles until it is cut off, which must be called a failure.
    assert {run["reason"] for run in report["runs"]} <= {None, "the answer was cut at the token limit"}
    shown, hidden = (
        [member for entry in report[key] for member in entry["members"]] for key in ("findings", "hidden")
    )
    assert all(m["file"] in (None, "app.py") and m["line"] in (None, 1, 2) for m in shown)
    assert any(m["file"] != "app.py" or m["line"] is None for m in shown + hidden), (
        "the model invented nothing"
    )
