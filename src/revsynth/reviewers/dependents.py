"""Find the units that use a changed one, since that is where its broken callers are."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence

from revsynth.reviewers.linters import Linter
from revsynth.reviewers.runner import Runner
from revsynth.reviewers.units import bearing_on, unit_finder
from revsynth.source.globs import matching
from revsynth.source.snapshot import parents_of
from revsynth.source.version import Version

# These read every kind of manifest. A wrong guess only costs a check that was not needed.
_OWN_NAME = re.compile(r"""(?m)(?:^module\s+|(?:^|[{(])\s*"?name"?\s*[=:]\s*)["']?([\w@][\w@./-]*)""")
_DEPENDENCY = re.compile(r"""(?m)(?:^\s*(?:require\s+)?|["'])([\w@][\w@./-]*)""")
_PATH_OUTWARDS = re.compile(r"(?:\.\./)+[\w@./-]*")


def dependents(linter: Linter, touched: Sequence[str], version: Version, runner: Runner) -> list[str]:
    """A manifest of each other unit that names a touched one, by its package's name or by a path into it."""
    tree = version.tree
    if not linter.tool.is_whole_project or not (changed := bearing_on(linter, touched, tree)):
        return []
    folder_of = unit_finder(linter, tree)
    folders = set(map(folder_of, changed))
    if linter.is_detected and not any(linter.can_run(folder, tree, runner) for folder in folders):
        return []
    manifests = defaultdict(list)
    for file in matching(version.files_in(), (*linter.set_up_patterns, *linter.tool.package_files)):
        if not file.endswith((".lock", ".sum")):
            manifests[folder_of(file)].append(file)
    others = [file for folder, files in manifests.items() if folder not in folders for file in files]
    if not others:
        return []

    def text_of(file: str) -> str:
        return "\n".join(tree.lines(file))

    stated = (_OWN_NAME.search(text_of(file)) for folder in folders for file in manifests[folder])
    names = {_normal(found[1]) for found in stated if found}

    def uses_them(file: str, text: str) -> bool:
        paths = (posixpath.join(posixpath.dirname(file), path) for path in _PATH_OUTWARDS.findall(text))
        # A path up to a folder around the unit, as to shared settings, is no dependency.
        reached = {folder_of(f"{posixpath.normpath(path)}/") for path in paths}.difference(parents_of(file))
        return bool(reached & folders or names.intersection(map(_normal, _DEPENDENCY.findall(text))))

    return [file for file in others if uses_them(file, text_of(file))]


def _normal(name: str) -> str:
    return name.lower().replace("_", "-")
