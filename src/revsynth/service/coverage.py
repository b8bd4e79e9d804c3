"""Name the files that a check passes over, so that their silence is not taken for a clean review."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from revsynth.model import Issue
from revsynth.reports.wording import printable
from revsynth.reviewers.linters import Linter, presets_lacking
from revsynth.reviewers.runner import Runner
from revsynth.reviewers.units import unit_finder
from revsynth.service.project import Project
from revsynth.source.file_kinds import is_code, is_program_source
from revsynth.source.globs import matches
from revsynth.source.target import is_repository
from revsynth.source.tree import SourceTree
from revsynth.system.git import Git

_SNIFFED_BYTES = 8000
_MOST_NAMED = 5
_ABSENT = "absent"
# The keys are the tags of `git ls-files -t`. An absent file with neither was only deleted.
_WHY_ABSENT = {"S": "outside the sparse checkout", "M": "unresolved merge conflict"}


def reviewable(files: Iterable[str], project: Project, tree: SourceTree) -> tuple[list[str], list[str]]:
    """The text files that the configuration does not exclude, and warnings for those that cannot be reviewed."""
    kept, passed_over = [], defaultdict(list)
    for file in files:
        path = project.root / file
        if matches(file, project.config.exclude) or path == project.baseline_path or os.path.islink(path):
            continue
        if (reason := _obstacle(file, tree)) is None:
            kept.append(file)
        elif reason and is_code(file):
            passed_over[reason].append(file)
    if (absent := passed_over.pop(_ABSENT, None)) and is_repository(project.tree):
        tags = {tagged[2:]: tagged[0] for tagged in Git(project.root).paths("ls-files", "-z", "-t")}
        for file in sorted(absent):
            if reason := _WHY_ABSENT.get(tags.get(file, "")):
                passed_over[reason].append(file)
    return kept, [f"not reviewed ({reason}): {listing(names)}" for reason, names in passed_over.items()]


def untaken(
    files: Iterable[str], taken: Collection[str], linters: Sequence[Linter], tree: SourceTree, runner: Runner
) -> list[str]:
    """The source files that no linter takes, less those that a linter's settings leave out on purpose."""
    finders = [(linter, unit_finder(linter, tree)) for linter in linters if not linter.tool.finds_secrets]
    return [
        file
        for file in files
        if file not in taken
        and is_program_source(file)
        and not any(
            linter.is_for(file, tree) and linter.can_run(folder_of(file), tree, runner)
            for linter, folder_of in finders
        )
    ]


def untaken_warning(files: Sequence[str]) -> str:
    presets = presets_lacking([], files)
    advice = f"; {' and '.join(presets)} would read them, once set up" if presets else ""
    return f"some files have no linter{advice}: {listing(files)}. For details: revsynth doctor"


def halt_warnings(hidden: Iterable[Issue], linters: Sequence[Linter]) -> list[str]:
    """An old or accepted error can keep a linter from the new ones, and nothing else would say so."""
    by_name = {linter.name: linter for linter in linters}
    files: dict[str, set[str]] = defaultdict(set)
    for finding in (member for issue in hidden for member in issue.members):
        if finding.reviewer in by_name and by_name[finding.reviewer].is_halted_by(finding):
            files[finding.reviewer].add(finding.file or "its settings")
    return [
        f"{name} may have missed issues, since it stops at a hidden error in {listing(sorted(files[name]))}"
        for name in sorted(files)
    ]


def listing(files: Sequence[str]) -> str:
    names = ", ".join(printable(file.encode(errors="replace").decode()) for file in files[:_MOST_NAMED])
    return names if len(files) <= _MOST_NAMED else f"{names} and {len(files) - _MOST_NAMED:,} more"


def _obstacle(file: str, tree: SourceTree) -> str | None:
    """Why a file cannot be reviewed. The reason is empty if nobody would expect it to be."""
    path = tree.root / file
    if any("\ud800" <= each <= "\udfff" for each in file) or ("\ufffd" in file and not os.path.lexists(path)):
        return "the name is not UTF-8"
    if "\\" in file:
        return "the name has a backslash"
    data = tree.data(file)
    if data is not None:
        is_text = b"\0" not in data[:_SNIFFED_BYTES]
        return None if is_text else "binary, or saved as UTF-16" if is_program_source(file) else ""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            return ""
        with path.open("rb") as stream:
            return "" if b"\0" in stream.read(_SNIFFED_BYTES) else "over the limit of 64 MiB"
    except (FileNotFoundError, NotADirectoryError):
        return _ABSENT
    except OSError as error:
        return (error.strerror or "unreadable").lower()
