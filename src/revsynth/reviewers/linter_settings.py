"""Honour the parts of a project's linter settings that the linter drops when it is handed file names."""

import configparser
import json
import re
import tomllib
from collections.abc import Callable
from pathlib import Path

from revsynth.files import decode
from revsynth.globs import matches
from revsynth.values import Json, as_object, as_texts

SEMGREP_RULES = (".semgrep.yml", ".semgrep.yaml", ".semgrep")


def semgrep_args(root: Path) -> list[str]:
    return [f"--config={name}" for name in SEMGREP_RULES if (root / name).exists()]


def bandit_args(root: Path) -> list[str]:
    ini = ["--ini", ".bandit"] if (root / ".bandit").is_file() else []
    return ini + (["--configfile", "pyproject.toml"] if _section(root, "bandit", "pyproject.toml") else [])


def flake8_skips(root: Path) -> Callable[[str], bool]:
    settings = _section(root, "flake8", "setup.cfg", "tox.ini", ".flake8")
    excluded = [
        name for key in ("exclude", "extend-exclude", "extend_exclude") for name in _listed(settings.get(key))
    ]
    return lambda path: matches(path, excluded)


def mypy_skips(root: Path) -> Callable[[str], bool]:
    settings = _section(root, "mypy", "mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg")
    included = _listed(settings.get("files"))
    try:
        excluded = [re.compile(pattern) for pattern in as_texts(settings.get("exclude"))]
    except re.error:
        excluded = []  # mypy will name the fault.
    return lambda path: _is_outside(path, included) or any(pattern.search(path) for pattern in excluded)


def pyright_skips(root: Path) -> Callable[[str], bool]:
    settings = _section(root, "pyright", "pyrightconfig.json", "pyproject.toml")
    included, excluded = as_texts(settings.get("include")), as_texts(settings.get("exclude"))
    return lambda path: _is_outside(path, list(included)) or matches(path, (f"./{each}" for each in excluded))


def _is_outside(path: str, included: list[str]) -> bool:
    return bool(included) and "." not in included and not matches(path, (f"./{each}" for each in included))


def _listed(value: object) -> list[str]:
    return [name for text in as_texts(value) for name in re.split(r"[,\s]+", text) if name]


def _section(root: Path, tool: str, *names: str) -> Json:
    """The tool's settings from the first of the files that has any. A broken file is the linter's to report."""
    for name in names:
        try:
            if section := _parsed(decode((root / name).read_bytes()), name, tool):
                return section
        except (OSError, ValueError, configparser.Error):
            continue
    return {}


def _parsed(text: str, name: str, tool: str) -> Json:
    if name.endswith(".toml"):
        return as_object(as_object(tomllib.loads(text).get("tool")).get(tool))
    if name.endswith(".json"):
        return as_object(json.loads(text))
    parser = configparser.RawConfigParser()
    parser.read_string(text)
    return dict(parser[tool]) if parser.has_section(tool) else {}
