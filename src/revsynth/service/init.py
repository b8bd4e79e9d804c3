"""A first configuration, from the tools that are installed."""

from collections.abc import Collection
from pathlib import Path

from revsynth.ai.engines import COMMAND_LINES
from revsynth.config import FORMAT_VERSION, Config
from revsynth.reviewers.linters import linters_for, presets_lacking
from revsynth.reviewers.runner import Runner
from revsynth.reviewers.units import units_for
from revsynth.source.tree import SourceTree
from revsynth.source.version import open_version

ENGINE_NAMES = tuple(COMMAND_LINES)
HOOK_FILE = ".pre-commit-config.yaml"
HOOK_ENTRY = """\
  - repo: local
    hooks:
      - id: revsynth
        name: revsynth
        entry: revsynth check
        language: system
        types: [text]
        stages: [pre-commit]
        require_serial: true
        verbose: true
"""

_HEAD = f"""\
version = {FORMAT_VERSION}

# An issue this severe blocks a commit: critical, high, medium, low or never.
# fail-on = "high"

# Files that no reviewer sees.
# exclude = ["vendor/", "*_pb2.py"]

# Linters run with the project's own settings for them.
"""
_OWN_COMMAND = """
# Any command that prints a format revsynth reads can review too.
# [reviewers.house-rules]
# command = ["python", "tools/review.py", "{files}"]
# include = ["*.py"]

# Code goes to an AI engine only if it is named here. Two engines cross-check each other.
# With `optional`, an outage warns and does not block.
"""
_SERVER = """
# [engines.local]
# url = "http://127.0.0.1:11434/v1"
# model = "qwen2.5-coder"
# optional = true
"""


def useful_linters(tree: SourceTree) -> tuple[list[str], list[str]]:
    """Those installed that have files to read (in a project with none, all), and those worth installing."""
    runner, linters = Runner(tree.root), linters_for(Config())
    with open_version(tree, {}, "init", is_lasting=False) as version:
        files = version.files
        useful = [linter.name for linter in linters if units_for(linter, files, files, version, runner)]
    installed = [each.name for each in linters if each.name in useful or each.can_run("", tree, runner)]
    lacking = presets_lacking(installed, files)
    return useful if useful or lacking else installed, lacking


def installed_engines(root: Path) -> list[str]:
    return [name for name in COMMAND_LINES if Runner(root).find(name)]


def configuration(linters: Collection[str], engines: Collection[str], offered: Collection[str]) -> str:
    """`offered` engines are written as comments."""
    reviewers = "".join(f"[reviewers.{name}]\n" for name in linters) or "# [reviewers.NAME]\n"
    tables = (
        f"[engines.{name}]\noptional = true\n"
        if name in engines
        else f"# [engines.{name}]\n# optional = true\n"
        for name in COMMAND_LINES
        if name in engines or name in (offered or ["claude"])
    )
    return _HEAD + reviewers + _OWN_COMMAND + "\n".join(tables) + _SERVER
