"""Share out a linter's files among units: the folders that it runs in, each with its own settings."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from msgspec import Struct

from revsynth.reviewers.linters import Linter, folders_around, holds
from revsynth.reviewers.runner import Runner
from revsynth.source.tree import SourceTree
from revsynth.source.version import Version


class Unit(Struct, frozen=True):
    # Both start at the project's root, which is the empty string. The folder may lie above it, as `..`.
    folder: str
    files: tuple[str, ...]


def units_for(
    linter: Linter, files: Sequence[str], touched: Iterable[str], version: Version, runner: Runner
) -> list[Unit]:
    """The units in which a linter has work.

    That work is `files`; for a whole-project tool, it is all the files of each unit that `touched` bears on.
    """
    tree = version.tree
    folder_of = unit_finder(linter, tree)

    @cache
    def is_wanted(folder: str) -> bool:
        return not linter.is_detected or linter.can_run(folder, tree, runner)

    if linter.tool.is_whole_project:
        folders = set(filter(is_wanted, map(folder_of, bearing_on(linter, touched, tree))))
        return whole_units(linter, folders, version)
    units = _grouped(
        linter, (f for f in files if linter.reads(f, tree) and is_wanted(folder_of(f))), folder_of, tree
    )
    return _where_set_up(linter, units, version)


def whole_units(linter: Linter, folders: set[str], version: Version) -> list[Unit]:
    """The units in `folders`, with all the files that the linter has there."""
    if not folders:
        return []
    tree, folder_of = version.tree, unit_finder(linter, version.tree)
    inside = tuple(map(_prefix, folders))
    files = (
        file
        for file in version.files
        if file.startswith(inside) and linter.reads(file, tree) and folder_of(file) in folders
    )
    return _where_set_up(linter, _grouped(linter, files, folder_of, tree), version)


def bearing_on(linter: Linter, files: Iterable[str], tree: SourceTree) -> list[str]:
    """Those of `files` whose change can change what a whole-project tool finds."""
    return [file for file in files if linter.reads(file, tree) or linter.is_set_up_by(file)]


def unit_finder(linter: Linter, tree: SourceTree) -> Callable[[str], str]:
    """Gives the folder of a file's unit. A file in none belongs to the root."""
    tool, cwd = linter.tool, linter.cwd
    # Arguments may hold paths, which start at the root unless `cwd` says otherwise.
    if cwd is not None or not tool.unit_files or _names_paths(linter.settings.args, tree):
        return lambda file: cwd or ""
    is_configured, is_unit = (
        cache(tool.is_configured_in),
        cache(lambda folder: holds(folder, tool.unit_files)),
    )

    @cache
    def unit_around(folder: str) -> str:
        around = folders_around(folder, tree)
        found = next(filter(is_configured, around), None) or next(filter(is_unit, around), tree.root)
        return "" if found == tree.root else Path(os.path.relpath(found, tree.root)).as_posix()

    return lambda file: unit_around(posixpath.dirname(file))


def path_from(folder: str, file: str, tree: SourceTree) -> str:
    """The path of a file for a program that runs in `folder`."""
    if folder.startswith(".."):
        return Path(os.path.relpath(tree.root / file, tree.root / folder)).as_posix()
    return file.removeprefix(_prefix(folder))


def files_within(folder: str, version: Version) -> list[str]:
    return [file for file in version.files if file.startswith(_prefix(folder))]


def _prefix(folder: str) -> str:
    return f"{folder}/" if folder and not folder.startswith("..") else ""


def _names_paths(arguments: Sequence[str], tree: SourceTree) -> bool:
    values = (word.rpartition("=")[2] for word in arguments)
    return any(value and not os.path.isabs(value) and os.path.exists(tree.root / value) for value in values)


def _grouped(
    linter: Linter, files: Iterable[str], folder_of: Callable[[str], str], tree: SourceTree
) -> list[Unit]:
    by_folder = defaultdict(list)
    for file in files:
        by_folder[folder_of(file)].append(file)
    units = []
    for folder, members in sorted(by_folder.items()):
        is_skipped = linter.tool.skips(tree.root / folder)
        if kept := tuple(file for file in members if not is_skipped(path_from(folder, file, tree))):
            units.append(Unit(folder, kept))
    return units


def _where_set_up(linter: Linter, units: list[Unit], version: Version) -> list[Unit]:
    """A stray file is no failure of a tool that is set up elsewhere in the project. The check names the file."""
    ready = [unit for unit in units if linter.has_settings(unit.folder, version.tree)]
    if len(ready) == len(units) or linter.cwd is not None or not linter.tool.unit_files:
        return units
    return ready if ready or any(map(linter.is_set_up_by, version.files)) else units
