"""Where reviewers run, and with what."""

import os
import shutil
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from revsynth.system import process
from revsynth.system.git import REPOSITORY_VARIABLES

_BIN = "Scripts" if sys.platform == "win32" else "bin"
_PROJECT_BINS = (f".venv/{_BIN}", f"venv/{_BIN}", "node_modules/.bin")
_WITHHELD = (
    *("GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"),
    *("ACTIONS_RUNTIME_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN"),
    *REPOSITORY_VARIABLES,
    "FORCE_COLOR",
    # Claude Code refuses to start inside itself, as it would when an agent makes the commit.
    "CLAUDECODE",
)


@dataclass(frozen=True)
class Runner:
    # The folder whose programs may be run: its `.venv`, its `node_modules` and engines' own scripts.
    home: Path
    # Set it to end every reviewer.
    cancel: threading.Event = field(default_factory=threading.Event)

    def find(self, program: str) -> str | None:
        """The project's own version comes first."""
        if os.path.dirname(program):
            return shutil.which(str(self.home / program))
        folders = [*(str(self.home / folder) for folder in _PROJECT_BINS), *os.get_exec_path()]
        found = shutil.which(program, path=os.pathsep.join(folders))
        return found and os.path.abspath(found)

    def run(
        self,
        command: Sequence[str],
        cwd: Path,
        timeout: float,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
    ) -> process.Finished:
        inherited = {name: value for name, value in os.environ.items() if name not in _WITHHELD}
        environment = {
            **inherited,
            "NO_COLOR": "1",
            "PYTHONIOENCODING": "utf-8",
            "PWD": str(cwd),
            **(env or {}),
        }
        return process.run(
            command, cwd=cwd, env=environment, stdin=stdin, timeout=timeout, cancel=self.cancel
        )
