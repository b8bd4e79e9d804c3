"""Let a shell script start revsynth through the tests' launcher, which saves most of each short run's time."""

import os
import socket
import subprocess
from pathlib import Path

from tests.launcher import launch

# It leaves its folder, arguments and environment in files, and waits for the exit code on standard input.
_RELAY = """#!/usr/bin/env bash
printf '%s\\0' "$PWD" "$@" >"$0.args"
env -0 >"$0.env"
echo "$0" >&0
read -r code
cat "$0.stderr" >&2
cat "$0.stdout"
exit "$code"
"""


def write_relay(folder):
    """Returns the path of a program that stands in for `revsynth`."""
    path = folder / "revsynth"
    path.write_text(_RELAY)
    path.chmod(0o755)
    return str(path)


def run_script(command, cwd, env, log):
    """Runs the script, and each revsynth that it starts through a relay. Returns the script's exit code."""
    ours, theirs = socket.socketpair()
    with theirs:
        script = subprocess.Popen(command, cwd=cwd, env=env, stdin=theirs, stdout=log, stderr=log)
    with ours, ours.makefile() as requests:
        for line in requests:
            relay = line.strip()
            folder, *args = _fields(f"{relay}.args")
            done = launch(
                args,
                cwd=folder,
                env=dict(each.split("=", 1) for each in _fields(f"{relay}.env")),
                stdin="",
                timeout=300,
            )
            Path(f"{relay}.stdout").write_text(done.stdout, encoding="utf-8")
            Path(f"{relay}.stderr").write_text(done.stderr, encoding="utf-8")
            ours.sendall(f"{done.returncode}\n".encode())
    return script.wait()


def _fields(path):
    return os.fsdecode(Path(path).read_bytes()).split("\0")[:-1]
