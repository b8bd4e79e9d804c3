"""The coding agents that revsynth serves: their hook events, and where their settings lie."""

from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True)
class Agent:
    name: str
    edit_event: str
    stop_event: str
    # These are the tools with which it writes files.
    edit_tools: tuple[str, ...]
    hooks_file: str
    server_file: str
    skills_folder: str
    # The user must do this before the agent heeds new settings.
    activation: str
    # A hook's timeout is given in units of which this many make a second.
    ticks_per_second: int = 1


CURSOR: Final = Agent(
    name="cursor",
    edit_event="postToolUse",
    stop_event="stop",
    edit_tools=("Write",),
    hooks_file=".cursor/hooks.json",
    server_file=".cursor/mcp.json",
    skills_folder=".agents/skills",
    activation="Switch the server on in Cursor's settings, if it is off.",
)
_OTHERS: Final = (
    Agent(
        name="claude",
        edit_event="PostToolUse",
        stop_event="Stop",
        edit_tools=("Edit", "Write", "NotebookEdit"),
        hooks_file=".claude/settings.json",
        server_file=".mcp.json",
        skills_folder=".claude/skills",
        activation="Restart Claude Code, and approve the server when it asks.",
    ),
    Agent(
        name="codex",
        edit_event="PostToolUse",
        stop_event="Stop",
        edit_tools=("apply_patch",),
        hooks_file=".codex/hooks.json",
        server_file=".codex/config.toml",
        skills_folder=".agents/skills",
        activation="Restart Codex, trust the project, and trust the hooks in /hooks: until then it skips them.",
    ),
    Agent(
        name="gemini",
        edit_event="AfterTool",
        stop_event="AfterAgent",
        edit_tools=("write_file", "replace"),
        hooks_file=".gemini/settings.json",
        server_file=".gemini/settings.json",
        skills_folder=".agents/skills",
        activation="Restart Gemini CLI, and trust the folder.",
        ticks_per_second=1000,
    ),
)
AGENTS: Final = {agent.name: agent for agent in (*_OTHERS, CURSOR)}
