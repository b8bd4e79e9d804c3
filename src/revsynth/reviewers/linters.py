"""Choose the linters, give each its files, and read what they print."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from revsynth.config import Config, ReviewerSettings, nearest
from revsynth.converters.formats import FORMAT_NAMES, LINE_FORMATS
from revsynth.converters.reading import read_output
from revsynth.converters.source import Source, failed
from revsynth.errors import RevsynthError
from revsynth.globs import matches
from revsynth.locator import Locator
from revsynth.model import Run
from revsynth.process import Finished
from revsynth.reviewers.outcome import folded, judged
from revsynth.reviewers.presets import FILES, PRESETS, Preset
from revsynth.reviewers.site import Site
from revsynth.tree import SourceTree

_LONGEST_COMMAND = 7_000 if sys.platform == "win32" else 100_000


@dataclass(frozen=True)
class Linter:
    name: str
    preset: Preset
    settings: ReviewerSettings

    @property
    def blank_run(self) -> Run:
        return Run(self.name, self.name.lower(), optional=self.settings.optional)

    @property
    def takes_files(self) -> bool:
        return FILES in self.preset.command

    def choose(self, files: Sequence[str], tree: SourceTree) -> list[str]:
        is_skipped = self.preset.skips(tree.root)
        return [
            file
            for file in files
            if self._includes(file, tree)
            and not matches(file, self.settings.exclude)
            and not is_skipped(file)
        ]

    def command(self, tree: SourceTree, site: Site) -> list[str]:
        """With the `{files}` placeholder still in it."""
        program, *arguments = self.preset.command
        found = site.find(program)
        if found is None:
            hint = (
                "a command is a list of words" if " " in program else "looked in .venv, node_modules and PATH"
            )
            raise RevsynthError(f"{program} is not installed ({hint})")
        if not self.settings.args and not _has_rules(self.preset, tree.root):
            raise RevsynthError(f"the project has no settings for it ({', '.join(self.preset.needs)})")
        at = arguments.index(FILES) if self.takes_files else len(arguments)
        return [
            found,
            *arguments[:at],
            *self.preset.settings_args(tree.root),
            *self.settings.args,
            *arguments[at:],
        ]

    def review(self, files: Sequence[str], tree: SourceTree, site: Site) -> Run:
        try:
            command, shares = self.command(tree, site), self.preset.separate(files, tree.root)
            commands = (each for share in shares for each in _with_files(command, share))
            runs = [self._read(site.run(each, tree.root, self.settings.timeout), tree) for each in commands]
        except RevsynthError as error:
            return failed(self.blank_run, str(error))
        return folded(runs, self.blank_run)

    def _includes(self, file: str, tree: SourceTree) -> bool:
        if self.settings.include is not None:
            return matches(file, self.settings.include)
        if self.preset.shebang and "." not in file.rpartition("/")[2]:
            first_line = (tree.data(file) or b"")[:100].partition(b"\n")[0].decode(errors="replace")
            if first_line.startswith("#!") and re.search(self.preset.shebang, first_line):
                return True
        return matches(file, self.preset.include)

    def _read(self, done: Finished, tree: SourceTree) -> Run:
        if self.preset.nothing_to_do and done.last_words.startswith(self.preset.nothing_to_do):
            return self.blank_run
        if self.preset.gave_up and self.preset.gave_up.search(done.stdout):
            return failed(self.blank_run, done.last_words)
        source, format_name = Source(Locator(tree), self.name), self.settings.format or self.preset.format
        if done.stdout.strip() or format_name not in (None, *LINE_FORMATS):
            return judged(folded(read_output(done.stdout, source, format_name), self.blank_run), done)
        # Compilers and go vet report on standard error, where others only chat.
        run = folded(read_output(done.stderr, source, format_name), self.blank_run)
        run = judged(run if run.findings else self.blank_run, done)
        if format_name is None and done.stderr.strip() and run == self.blank_run:
            return structs.replace(run, status="partial", reason=f"it only said: {done.last_words}")
        return run


def linters_for(config: Config, root: Path, site: Site) -> list[Linter]:
    """Those configured; with none configured, the presets that are installed."""
    chosen = config.reviewers or {name: ReviewerSettings() for name in installed_presets(root, site)}
    return [Linter(name, _preset(name, settings), settings) for name, settings in chosen.items()]


def installed_presets(root: Path, site: Site) -> list[str]:
    return [
        name for name, preset in PRESETS.items() if site.find(preset.command[0]) and _has_rules(preset, root)
    ]


def presets_lacking(chosen: Sequence[str], files: Sequence[str]) -> list[str]:
    """For each language among `files` that none of the `chosen` presets reads, one that does."""
    unread = [file for file in files if not any(matches(file, PRESETS[name].include) for name in chosen)]
    return [
        name
        for name in ("ruff", "eslint", "shellcheck")
        if any(matches(f, PRESETS[name].include) for f in unread)
    ]


def _has_rules(preset: Preset, root: Path) -> bool:
    return not preset.needs or any(any(root.glob(pattern)) for pattern in preset.needs)


def _preset(name: str, settings: ReviewerSettings) -> Preset:
    if settings.format is not None and settings.format not in FORMAT_NAMES:
        guess = nearest(settings.format, list(FORMAT_NAMES))
        raise RevsynthError(
            f"reviewers.{name}.format: there is no format {settings.format!r}. Did you mean {guess!r}?"
        )
    if settings.command:
        own = Preset(tuple(settings.command), None, ("*",))
        return (
            replace(own, include=PRESETS[name].include, shebang=PRESETS[name].shebang)
            if name in PRESETS
            else own
        )
    if name not in PRESETS:
        guess = nearest(name, list(PRESETS))
        raise RevsynthError(
            f"reviewers.{name} needs a command, since it is no preset. Did you mean {guess!r}?"
        )
    return PRESETS[name]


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
