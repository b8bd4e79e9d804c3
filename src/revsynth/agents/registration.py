"""The changes to a project's files that register the server, the hooks and the skill with an agent."""

import difflib
import tomllib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path

from revsynth.agents.catalog import CURSOR, Agent
from revsynth.errors import RevsynthError
from revsynth.system.files import decode, read_input
from revsynth.system.json_edit import parse_settings, with_added
from revsynth.system.values import Json, as_object

_HOOK_SECONDS = 300
_SERVER = {"command": "revsynth", "args": ["mcp"]}
# By default Codex allows 10 s for the start, and 60 s for a call.
_SERVER_TABLE = """\
[mcp_servers.revsynth]
command = "revsynth"
args = ["mcp"]
startup_timeout_sec = 30
tool_timeout_sec = 600
"""


@dataclass(frozen=True)
class Rewrite:
    file: str
    before: str
    after: str

    @property
    def diff(self) -> str:
        old, new = self.before.splitlines(), self.after.splitlines()
        lines = difflib.unified_diff(old, new, self.file if old else "/dev/null", self.file, lineterm="")
        return "\n".join(lines) + "\n"


def registration(agents: Sequence[Agent], root: Path) -> list[Rewrite]:
    """Nothing is written yet. What is registered already stays as the user has left it."""
    before: dict[str, str] = {}
    after: dict[str, str] = {}
    for file, rewrite in (step for agent in agents for step in _steps(agent)):
        if file not in before:
            before[file] = after[file] = decode(read_input(root / file)) if (root / file).exists() else ""
        try:
            after[file] = rewrite(after[file])
        except (ValueError, RecursionError) as error:
            raise RevsynthError(f"cannot add to {file}, so no file was changed: {error}") from error
    return [Rewrite(file, before[file], text) for file, text in after.items() if text != before[file]]


def _steps(agent: Agent) -> Iterator[tuple[str, Callable[[str], str]]]:
    yield agent.server_file, _with_server_table if agent.server_file.endswith(".toml") else _with_server
    yield agent.hooks_file, partial(_with_hooks, agent)
    yield f"{agent.skills_folder}/revsynth/SKILL.md", _with_skill


def _with_server(text: str) -> str:
    text = text if text.strip() else "{}\n"
    parse_settings(text)
    return with_added(text, ("mcpServers", "revsynth"), _SERVER)


def _with_server_table(text: str) -> str:
    if "revsynth" in as_object(tomllib.loads(text).get("mcp_servers")):
        return text
    line_break = "\r\n" if "\r\n" in text else "\n"
    text = f"{text.rstrip()}{line_break * 2}".lstrip() + _SERVER_TABLE.replace("\n", line_break)
    # This fails if the servers are written as an inline table, which cannot be added to.
    tomllib.loads(text)
    return text


def _with_hooks(agent: Agent, text: str) -> str:
    text = text if text.strip() else "{}\n"
    hooks = as_object(parse_settings(text).get("hooks"))
    if agent is CURSOR:
        text = with_added(text, ("version",), 1)
    for event in (agent.edit_event, agent.stop_event):
        # The user may have put a path or a launcher before the command.
        if f"agent-hook {agent.name}" not in repr(hooks.get(event)):
            text = with_added(text, ("hooks", event), [_hook(agent, event)])
    return text


def _hook(agent: Agent, event: str) -> Json:
    command = f"revsynth agent-hook {agent.name}"
    if agent is CURSOR:
        return {"command": command}
    matcher = {"matcher": "|".join(agent.edit_tools)} if event == agent.edit_event else {}
    timeout = _HOOK_SECONDS * agent.ticks_per_second
    return {**matcher, "hooks": [{"type": "command", "command": command, "timeout": timeout}]}


def _with_skill(text: str) -> str:
    return text or (files("revsynth.agents") / "SKILL.md").read_text("utf-8")
