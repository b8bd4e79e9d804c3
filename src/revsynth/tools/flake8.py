"""flake8, which prints `file:line:column: CODE message`."""

from collections.abc import Callable
from pathlib import Path

from revsynth.source.globs import matches
from revsynth.tools.base.settings import listed, section_of
from revsynth.tools.base.tool import FILES, LogStyle, Tool


def _skips(root: Path) -> Callable[[str], bool]:
    settings = section_of(root, "flake8", "setup.cfg", "tox.ini", ".flake8")
    excluded = [
        name for key in ("exclude", "extend-exclude", "extend_exclude") for name in listed(settings.get(key))
    ]
    return lambda path: matches(path, excluded)


TOOL = Tool(
    "flake8",
    aliases=("mccabe", "pep8", "pycodestyle", "pydocstyle", "pyflakes"),
    command=("flake8", "--format=default", "--no-show-source", FILES),
    format="lines",
    include=("*.py",),
    shebang="python",
    settings_files=("setup.cfg", "tox.ini", ".flake8"),
    skips=_skips,
    log_style=LogStyle(
        codes=r":\d+: \[?(?:[EWF]\d{3}|C90\d)\]? ",
        # pycodestyle counts characters, where pyflakes counts bytes.
        column_unit=lambda rule: "code points" if rule.startswith(("E", "W")) else "utf-8",
    ),
)
