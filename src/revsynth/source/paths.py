"""Find the project file that a reported path means."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from weakref import WeakKeyDictionary

from revsynth.model import Finding
from revsynth.source.tree import SourceTree, find_root, is_absolute

_DEEPEST_PATH = 64
# The folders in which systems, toolchains and package managers keep code that is not the project's.
_LIBRARY = (
    r"(?i)(?:^/(?:lib(?:32|64)?/(?:apk|modules|x86_64[^/]*)|var/lib/(?:dpkg|rpm|gems)|nix/store|rustc|System/Library|Library"
    r"|opt/(?:homebrew|hostedtoolcache|rh|ros|[^/]+(?:/[^/]+)?/include))"
    r"|/(?:usr/(?:local/)?(?:include|lib(?:32|64|exec)?|share(?!/nginx)|go|Cellar|bundle)|usr/src/(?:linux|kernel)[^/]*"
    r"|(?:site|dist)-packages|node_modules|lib/python\d[\d.]*|typeshed[^/]*|vendor|third[_-]?party|_deps|pkg/mod|gems"
    r"|\.(?:cargo|rustup|m2|gradle|nuget|conan2?|pub-cache|pyenv|platformio)|cargo/registry|vcpkg(?:_installed|/installed)"
    r"|sysroots?|[^/]+\.sdk|Xcode[^/]*\.app|include/c\+\+|lib/(?:gcc|clang)|m(?:ingw|sys)(?:32|64)"
    r"|Program Files(?: \(x86\))?(?!/Jenkins)(?= |/)|Windows Kits))/"
)
# Some tools add a remark, as in `Counts.php (in context of class Gauge)`.
_REMARK = r"(\.\w+) \(.*\)$"
_NOT_SEARCHED = ("node_modules", "site-packages", "__pycache__")
_files_by_name: WeakKeyDictionary[SourceTree, dict[str, list[str]]] = WeakKeyDictionary()


def resolve(tree: SourceTree, reported: str, bases: Sequence[str] = ()) -> str:
    """`reported` relative to the root; as given, tidied, if no such file is here.

    A relative path is tried from each of `bases`, which are relative to the root, and then from the root.
    """
    path = posixpath.normpath(reported.replace("\\", "/"))
    if found := _absolute(tree, path) if is_absolute(path) else _relative(tree, path, bases):
        return found
    if path.endswith(")") and (bare := re.sub(_REMARK, r"\1", path, count=1)) != path:
        return resolve(tree, bare, bases)
    return tree.relative(path) or path


def files_named(tree: SourceTree, name: str) -> Sequence[str]:
    """The project's files with this name, in any folder that is neither hidden nor a package manager's."""
    if tree not in _files_by_name:
        index = _files_by_name[tree] = defaultdict(list)
        for folder, inner, names in os.walk(tree.root):
            inner[:] = sorted(each for each in inner if each[0] != "." and each not in _NOT_SEARCHED)
            prefix = tree.relative(folder.replace(os.sep, "/") + "/") or ""
            for each in names:
                index[each].append(prefix + each)
    return _files_by_name[tree].get(name, ())


def unresolved_paths(findings: Iterable[Finding], tree: SourceTree) -> list[str]:
    """The findings' paths that name no file here, so that nobody can say whether a change touches them."""
    return sorted(file for file in {finding.file for finding in findings} if file and not tree.has(file))


def _absolute(tree: SourceTree, path: str) -> str | None:
    inside = tree.relative(path)
    return _longest_tail(tree, path) if inside is None else tree.spelling(inside)


def _from_root(tree: SourceTree, path: str) -> str:
    """A path that leaves the root may come back into it."""
    path = posixpath.normpath(path)
    if not path.startswith("../"):
        return path
    return tree.relative(posixpath.normpath(f"{tree.root.as_posix()}/{path}")) or path


def _is_beside_root(tree: SourceTree, path: str) -> bool:
    """Whether it is a file of the same repository, of which the root is only one folder."""
    file, top = os.path.normpath(tree.root / path), find_root(tree.root)
    return top != tree.root and file.startswith(os.path.join(top, "")) and os.path.lexists(file)


def _relative(tree: SourceTree, path: str, bases: Sequence[str]) -> str | None:
    for base in (*bases, ""):
        joined = _from_root(tree, posixpath.join(base, path))
        if found := tree.spelling(joined):
            return found
        if joined.startswith("../") and _is_beside_root(tree, joined):
            return joined
    if path.startswith("../"):
        return _longest_tail(tree, path)
    # Models copy a diff's prefixes.
    if path.startswith(("a/", "b/")) and (found := tree.spelling(path[2:])):
        return found
    # Java's tools start a path at its package.
    ending = [file for file in files_named(tree, posixpath.basename(path)) if file.endswith(f"/{path}")]
    return ending[0] if len(ending) == 1 else None


def _longest_tail(tree: SourceTree, path: str) -> str | None:
    """Rebase a path from another checkout. A library's file only counts where that library is here too."""
    if _is_beside_root(tree, path):
        return None
    library = re.search(_LIBRARY, path)
    last_cut = library.start() if library else len(path)
    cuts = [slash.start() for slash in re.finditer("/", path[: last_cut + 1])][-_DEEPEST_PATH:]
    return next(filter(None, (tree.spelling(path[cut + 1 :]) for cut in cuts)), None)
