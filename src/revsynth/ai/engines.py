"""Ask a model: through an AI command line, an OpenAI-compatible server or any command."""

import json
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from revsynth.config import Config, EngineSettings, nearest
from revsynth.errors import RevsynthError
from revsynth.reviewers.runner import Runner
from revsynth.system.process import Finished
from revsynth.system.values import Json


class Engine(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def settings(self) -> EngineSettings: ...

    @property
    def max_prompt_chars(self) -> int: ...

    def ask(self, prompt: str, schema: Json, runner: Runner) -> Finished:
        """The answer is in `stdout`, perhaps in an envelope. Raises `RevsynthError` if it cannot be asked."""


@dataclass(frozen=True)
class CommandLine:
    arguments: tuple[str, ...]
    last_arguments: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)


_OPENCODE_DENIED = ("*", "edit", "bash", "webfetch", "external_directory")

# Each is read-only, and runs in an empty folder, where no project's settings or hooks can reach it.
COMMAND_LINES = {
    "claude": CommandLine(
        (
            *("claude", "-p", "--output-format", "json", "--json-schema", "{schema}", "--tools", ""),
            *("--permission-mode", "dontAsk", "--setting-sources=user", "--strict-mcp-config"),
        )
    ),
    "codex": CommandLine(
        (
            *("codex", "exec", "--json", "--sandbox", "read-only", "--ephemeral", "--skip-git-repo-check"),
            *("--output-schema", "{schema_file}"),
        ),
        last_arguments=("-",),
    ),
    "gemini": CommandLine(
        # Headless, `plan` mode approves its own way out; `default` denies edits and the shell.
        ("gemini", "--output-format", "json", "--approval-mode", "default", "-e", "none", "--skip-trust"),
        last_arguments=("-p", "Follow the instructions above."),
    ),
    "opencode": CommandLine(
        ("opencode", "run", "--format", "json"),
        env={"OPENCODE_PERMISSION": json.dumps(dict.fromkeys(_OPENCODE_DENIED, "deny"))},
    ),
}


@dataclass(frozen=True)
class CommandEngine:
    name: str
    settings: EngineSettings

    @property
    def max_prompt_chars(self) -> int:
        return self.settings.max_prompt_chars or 200_000

    def ask(self, prompt: str, schema: Json, runner: Runner) -> Finished:
        preset = COMMAND_LINES.get(self.name)
        program, *arguments = self._command(preset)
        found = runner.find(program)
        if found is None:
            raise RevsynthError(f"{program} is not installed")
        with tempfile.TemporaryDirectory(prefix="revsynth-") as scratch:
            schema_file, empty = Path(scratch, "schema.json"), Path(scratch, "empty")
            schema_file.write_text(json.dumps(schema), encoding="utf-8")
            empty.mkdir()
            values = {"{schema}": json.dumps(schema), "{schema_file}": str(schema_file)}
            # A command of the user's own may name the project's scripts by relative paths.
            is_own = preset is None or (self.settings.command and Path(program).stem != self.name)
            return runner.run(
                [found, *(values.get(argument, argument) for argument in arguments)],
                runner.home if is_own else empty,
                self.settings.timeout,
                prompt.encode(errors="replace"),
                preset.env if preset else None,
            )

    def _command(self, preset: CommandLine | None) -> list[str]:
        if self.settings.command or preset is None:
            return [*(self.settings.command or ()), *self.settings.args]
        model = ["--model", self.settings.model] if self.settings.model else []
        return [*preset.arguments, *model, *self.settings.args, *preset.last_arguments]


def engines_for(config: Config) -> dict[str, Engine]:
    return {name: _engine(name, settings) for name, settings in config.engines.items()}


def _engine(name: str, settings: EngineSettings) -> Engine:
    if settings.url:
        from revsynth.ai.server import ServerEngine

        if settings.command or not settings.model or not settings.url.startswith(("http://", "https://")):
            raise RevsynthError(f"engines.{name}: a server takes an http(s) url and a model, and no command")
        return ServerEngine(name, settings)
    if not settings.command and name not in COMMAND_LINES:
        guess = nearest(name, list(COMMAND_LINES))
        raise RevsynthError(
            f"engines.{name} needs a url or a command, since it is no preset. Did you mean {guess!r}?"
        )
    return CommandEngine(name, settings)
