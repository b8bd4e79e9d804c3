"""Read a linter's own settings, for the parts that it drops when it is handed file names."""

import configparser
import json
import re
import tomllib
from pathlib import Path

from revsynth.system.files import decode
from revsynth.system.values import Json, as_object, as_texts

_SHARED = ("pyproject.toml", "setup.cfg", "tox.ini")


def listed(value: object) -> list[str]:
    return [name for text in as_texts(value) for name in re.split(r"[,\s]+", text) if name]


def section_of(root: Path, tool: str, *names: str) -> Json:
    """The tool's settings from the first of the files that has any. A broken file is the linter's to report."""
    for name in names:
        try:
            if section := _parsed(decode((root / name).read_bytes()), name, tool):
                return section
        except (OSError, ValueError, configparser.Error):
            continue
    return {}


def share_in(data: bytes, name: str, tool: str) -> object:
    """What of a settings file is the tool's: its section where tools share the file, and else all of it."""
    if name not in _SHARED:
        return data.split()
    try:
        return _parsed(decode(data), name, tool)
    except (ValueError, configparser.Error):
        return {}


def _parsed(text: str, name: str, tool: str) -> Json:
    if name.endswith(".toml"):
        return as_object(as_object(tomllib.loads(text).get("tool")).get(tool))
    if name.endswith(".json"):
        return as_object(json.loads(text))
    parser = configparser.RawConfigParser()
    parser.read_string(text)
    return dict(parser[tool]) if parser.has_section(tool) else {}
