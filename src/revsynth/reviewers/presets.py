"""The linters that revsynth can run by name."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from revsynth.reviewers import linter_settings

FILES = "{files}"

_PYTHON = ("*.py", "*.pyi")
_JAVASCRIPT = ("*.js", "*.jsx", "*.mjs", "*.cjs", "*.ts", "*.tsx", "*.mts", "*.cts", "*.vue")


@dataclass(frozen=True)
class Preset:
    command: tuple[str, ...]
    format: str | None
    include: tuple[str, ...]
    # Matches the first line of a script that has no extension.
    shebang: str | None = None
    # Without one of these in the project, the linter has nothing to go by.
    needs: tuple[str, ...] = ()
    # Arguments that point it to the project's settings, where it would not look by itself.
    settings_args: Callable[[Path], list[str]] = lambda root: []
    # Its own exclusions, where it ignores them for files named on its command line.
    skips: Callable[[Path], Callable[[str], bool]] = lambda root: lambda path: False
    # What it prints, with a failing exit code, if its settings exclude every file.
    nothing_to_do: str | None = None
    # What it prints if it stopped over its set-up, and not over the code.
    gave_up: re.Pattern[bytes] | None = None
    # Shares out files that it cannot take in one call.
    separate: Callable[[Sequence[str], Path], Sequence[Sequence[str]]] = lambda files, root: [files]


def _by_distinct_modules(files: Sequence[str], root: Path) -> list[list[str]]:
    """mypy checks nothing if two files have one module name, as two `conftest.py` do."""
    shares: dict[int, list[str]] = {}
    seen = Counter[PurePosixPath]()
    for file in files:
        path = PurePosixPath(file)
        top = next((folder for folder in path.parents if not (root / folder / "__init__.py").exists()), ".")
        module = path.relative_to(top).with_suffix("")
        shares.setdefault(seen[module], []).append(file)
        seen[module] += 1
    return list(shares.values())


PRESETS = {
    "ruff": Preset(
        ("ruff", "check", "--output-format=json", "--force-exclude", "--no-fix", "--no-fix-only", FILES),
        "ruff",
        (*_PYTHON, "*.ipynb"),
        shebang="python",
    ),
    "flake8": Preset(
        ("flake8", "--format=default", "--no-show-source", FILES),
        "lines",
        ("*.py",),
        shebang="python",
        skips=linter_settings.flake8_skips,
    ),
    "pylint": Preset(
        ("pylint", "--output-format=json", FILES), "pylint", ("*.py",), nothing_to_do="No files to lint"
    ),
    "bandit": Preset(
        ("bandit", "--format=json", "--quiet", FILES),
        "bandit",
        ("*.py",),
        settings_args=linter_settings.bandit_args,
    ),
    "mypy": Preset(
        ("mypy", "--show-column-numbers", "--show-error-codes", "--no-pretty", "--no-color-output", FILES),
        "mypy",
        _PYTHON,
        skips=linter_settings.mypy_skips,
        gave_up=re.compile(rb"error: (?:Duplicate module named|Source file found twice)"),
        separate=_by_distinct_modules,
    ),
    "pyright": Preset(
        ("pyright", "--outputjson", FILES), "pyright", _PYTHON, skips=linter_settings.pyright_skips
    ),
    "eslint": Preset(
        ("eslint", "--format=json", FILES), "eslint", _JAVASCRIPT, needs=("eslint.config.*", ".eslintrc*")
    ),
    "shellcheck": Preset(
        ("shellcheck", "--format=json1", FILES),
        "shellcheck",
        ("*.sh", "*.bash"),
        shebang=r"\b(?:ba|da|k)?sh\b",
    ),
    "semgrep": Preset(
        ("semgrep", "scan", "--json", "--quiet", "--metrics=off", "--disable-version-check", FILES),
        "semgrep",
        ("*",),
        needs=linter_settings.SEMGREP_RULES,
        settings_args=linter_settings.semgrep_args,
    ),
}
