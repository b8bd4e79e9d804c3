"""What a tool says about its own rules, kept in `listed/` so that the tables build without the tools."""

import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

LISTED = Path(__file__).with_name("listed")


class Listed(NamedTuple):
    id: str
    # The tool's own class for it.
    category: str = ""
    # Its other names, separated by spaces.
    aliases: str = ""
    # The "TOOL/RULE"s that it says it reimplements, separated by spaces.
    origins: str = ""
    cwe: str = ""


def load(tool: str) -> dict[str, Listed]:
    path = LISTED / f"{tool}.tsv"
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {rule.id: rule for rule in (Listed(*line.split("\t")) for line in lines)}


def save(tool: str, rules: Iterable[Listed]) -> None:
    """Rules and names that the tool has dropped stay, since people run older versions."""
    known = load(tool)
    for rule in rules:
        aliases = {*rule.aliases.split(), *known.get(rule.id, rule).aliases.split()}
        known[rule.id] = rule._replace(aliases=" ".join(sorted(aliases)))
    lines = ("\t".join(rule).rstrip("\t") + "\n" for rule in sorted(known.values()))
    (LISTED / f"{tool}.tsv").write_text("".join(lines), encoding="utf-8")


def program(name: str) -> Path:
    found = shutil.which(name)
    if found is None:
        raise SystemExit(f"{name} is not on PATH")
    return Path(found)


def output(name: str, *args: str, cwd: Path | None = None) -> str:
    return subprocess.run([program(name), *args], cwd=cwd, check=True, capture_output=True, text=True).stdout
