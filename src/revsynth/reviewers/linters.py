"""Choose the linters, give each its files, and read what they print."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec import structs

from revsynth.config import Config, ReviewerSettings, nearest
from revsynth.converters.formats import format_names, reader_named
from revsynth.converters.reading import read_output
from revsynth.errors import RevsynthError
from revsynth.model import Run
from revsynth.reviewers.outcome import combine_runs, with_exit_status
from revsynth.reviewers.runner import Runner
from revsynth.source.globs import matches
from revsynth.source.locator import Locator
from revsynth.source.tree import SourceTree
from revsynth.system.process import Finished
from revsynth.tools.base.catalog import presets, tool_named
from revsynth.tools.base.output import InputSource, failed
from revsynth.tools.base.tool import FILES, Tool

_LONGEST_COMMAND = 7_000 if sys.platform == "win32" else 100_000


@dataclass(frozen=True)
class Linter:
    name: str
    tool: Tool
    settings: ReviewerSettings

    @property
    def blank_run(self) -> Run:
        return Run(self.name, self.name.lower(), optional=self.settings.optional)

    @property
    def takes_files(self) -> bool:
        return FILES in self.tool.command

    def choose(self, files: Sequence[str], tree: SourceTree) -> list[str]:
        is_skipped = self.tool.skips(tree.root)
        return [
            file
            for file in files
            if self._includes(file, tree)
            and not matches(file, self.settings.exclude)
            and not is_skipped(file)
        ]

    def command(self, tree: SourceTree, runner: Runner) -> list[str]:
        """With the `{files}` placeholder still in it."""
        program, *arguments = self.tool.command
        found = runner.find(program)
        if found is None:
            hint = (
                "a command is a list of words" if " " in program else "looked in .venv, node_modules and PATH"
            )
            raise RevsynthError(f"{program} is not installed ({hint})")
        if not self.settings.args and not _has_rules(self.tool, tree.root):
            raise RevsynthError(f"the project has no settings for it ({', '.join(self.tool.settings_files)})")
        at = arguments.index(FILES) if self.takes_files else len(arguments)
        return [
            found,
            *arguments[:at],
            *self.tool.settings_args(tree.root),
            *self.settings.args,
            *arguments[at:],
        ]

    def review(self, files: Sequence[str], tree: SourceTree, runner: Runner) -> Run:
        try:
            command, shares = self.command(tree, runner), self.tool.separate(files, tree.root)
            commands = (each for share in shares for each in _with_files(command, share))
            runs = [self._read(runner.run(each, tree.root, self.settings.timeout), tree) for each in commands]
        except RevsynthError as error:
            return failed(self.blank_run, str(error))
        return combine_runs(runs, self.blank_run)

    def _includes(self, file: str, tree: SourceTree) -> bool:
        if self.settings.include is not None:
            return matches(file, self.settings.include)
        if self.tool.shebang and "." not in file.rpartition("/")[2]:
            first_line = (tree.data(file) or b"")[:100].partition(b"\n")[0].decode(errors="replace")
            if first_line.startswith("#!") and re.search(self.tool.shebang, first_line):
                return True
        return matches(file, self.tool.include)

    def _read(self, done: Finished, tree: SourceTree) -> Run:
        if self.tool.nothing_to_do and done.error_summary.startswith(self.tool.nothing_to_do):
            return self.blank_run
        if self.tool.gave_up and re.search(self.tool.gave_up, done.stdout):
            return failed(self.blank_run, done.error_summary)
        source, format_name = InputSource(Locator(tree), self.name), self.settings.format or self.tool.format
        if done.stdout.strip() or (format_name and not reader_named(format_name).is_silent_when_clean):
            return with_exit_status(
                combine_runs(read_output(done.stdout, source, format_name), self.blank_run), done
            )
        # Compilers and go vet report on standard error, where others only chat.
        run = combine_runs(read_output(done.stderr, source, format_name), self.blank_run)
        run = with_exit_status(run if run.findings else self.blank_run, done)
        if format_name is None and done.stderr.strip() and run == self.blank_run:
            return structs.replace(run, status="partial", reason=f"it only said: {done.error_summary}")
        return run


def linters_for(config: Config, root: Path, runner: Runner) -> list[Linter]:
    """Those configured; with none configured, the presets that are installed."""
    chosen = config.reviewers or {name: ReviewerSettings() for name in installed_presets(root, runner)}
    return [Linter(name, _tool(name, settings), settings) for name, settings in chosen.items()]


def installed_presets(root: Path, runner: Runner) -> list[str]:
    return [
        name for name, tool in presets().items() if runner.find(tool.command[0]) and _has_rules(tool, root)
    ]


def presets_lacking(chosen: Sequence[str], files: Sequence[str]) -> list[str]:
    """For each language among `files` that none of the `chosen` presets reads, one that does."""
    tools = presets()
    unread = [file for file in files if not any(matches(file, tools[name].include) for name in chosen)]
    suggested = (tool for tool in tools.values() if tool.is_suggested)
    return [tool.name for tool in suggested if any(matches(file, tool.include) for file in unread)]


def _tool(name: str, settings: ReviewerSettings) -> Tool:
    if settings.format is not None and settings.format not in format_names():
        guess = nearest(settings.format, format_names())
        raise RevsynthError(
            f"reviewers.{name}.format: there is no format {settings.format!r}. Did you mean {guess!r}?"
        )
    known = tool_named(name)
    preset = known if known and known.command else None
    if settings.command:
        own = Tool(name, command=tuple(settings.command), include=("*",))
        return structs.replace(own, include=preset.include, shebang=preset.shebang) if preset else own
    if preset is None:
        guess = nearest(name, list(presets()))
        raise RevsynthError(
            f"reviewers.{name} needs a command, since it is no preset. Did you mean {guess!r}?"
        )
    return preset


def _has_rules(tool: Tool, root: Path) -> bool:
    return not tool.needs_settings or any(any(root.glob(pattern)) for pattern in tool.settings_files)


def _with_files(command: list[str], files: Sequence[str]) -> Iterator[list[str]]:
    """As many commands as it takes to stay under the system's limit on their length."""
    if FILES not in command:
        yield command
        return
    batches: list[list[str]] = []
    length = _LONGEST_COMMAND
    for file in files:
        if length + len(file) >= _LONGEST_COMMAND:
            batches.append([])
            length = 0
        # Otherwise it would be read as an option, or as a file of options.
        batches[-1].append(f"./{file}" if file.startswith(("-", "@")) else file)
        length += len(file.encode()) + 3
    for batch in batches:
        yield [word for part in command for word in (batch if part == FILES else [part])]
