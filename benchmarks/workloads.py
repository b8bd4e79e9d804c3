"""Inputs of any size, made from what real linters say about a real package."""

import json
import random
import shutil
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import msgspec

from benchmarks.timing import BIN, REVSYNTH

PACKAGE = Path(click.__file__).parent
LINTERS = {
    "ruff": [
        "check",
        "--isolated",
        "--no-cache",
        "--select=A,ARG,B,C90,E,F,N,PL,RET,S,SIM,UP",
        "--output-format=json",
    ],
    "flake8": ["--isolated", "--max-line-length=88"],
    "pylint": ["--output-format=json", "--persistent=no"],
    "bandit": ["--quiet", "--format=json", "--recursive"],
}


@cache
def real_results() -> list[tuple[str, str]]:
    """Each tool's results on click, as the text of plain SARIF results, in the order of the source."""
    found = []
    with TemporaryDirectory() as folder:
        shutil.copytree(PACKAGE, f"{folder}/PACKAGE", ignore=shutil.ignore_patterns("__pycache__"))
        for tool, arguments in LINTERS.items():
            output = subprocess.run(
                [BIN / tool, *arguments, "PACKAGE"], cwd=folder, capture_output=True, check=False
            )
            converted = subprocess.check_output([REVSYNTH, "convert", "-"], cwd=folder, input=output.stdout)
            for result in json.loads(converted)["runs"][0]["results"]:
                [member] = result.pop("properties")["revsynth"]["members"]
                del result["suppressions"]
                found.append(((member["file"], member.get("line", 0)), tool, json.dumps(result)))
    return [(tool, result) for _, tool, result in sorted(found)]


def tiled(folder: Path, size: int) -> list[str]:
    """As many copies of the package as `size` findings take, and one SARIF file for each linter."""
    real = real_results()
    for copy in range(size // len(real) + 1):
        shutil.copytree(PACKAGE, folder / f"copy{copy}", ignore=shutil.ignore_patterns("__pycache__"))
    results: dict[str, list[str]] = {tool: [] for tool in LINTERS}
    for number in range(size):
        tool, result = real[number % len(real)]
        results[tool].append(result.replace("PACKAGE/", f"copy{number // len(real)}/"))
    return [_write_log(folder, tool, texts) for tool, texts in results.items()]


def crowded(folder: Path, size: int, place: Callable[[int], tuple[str | None, int | None]]) -> list[str]:
    """Half from two linters that agree, half from two AI engines that agree in other words."""
    (folder / "one.py").write_text("".join(f"value_{n} = compute({n})\n" for n in range(size)))
    words = sorted({word for word in click.Context.__doc__.lower().split() if word.isalpha()})
    pick = random.Random(0).sample
    results: dict[str, list[str]] = {"ruff": [], "pylint": []}
    claims: dict[str, list[object]] = {"claude": [], "codex": []}
    for n in range(size // 4):
        file, line = place(n)
        where = {"artifactLocation": {"uri": file}, "region": {"startLine": line}}
        for tool, rule, text in (
            ("ruff", "F821", f"Undefined name `v{n}`"),
            ("pylint", "E0602", f"Undefined variable 'v{n}'"),
        ):
            result = {"ruleId": rule, "message": {"text": text}, "locations": [{"physicalLocation": where}]}
            results[tool].append(json.dumps(result))
        subject = pick(words, 8)
        for engine, found in claims.items():
            text = f"`step_{n}` {' '.join(pick(subject, 7))}"
            found.append({"file": file, "line": line, "description": text, "engine": engine})
    for engine, found in claims.items():
        (folder / f"{engine}.json").write_text(json.dumps(found))
    return [
        *(_write_log(folder, tool, texts) for tool, texts in results.items()),
        *(f"{e}.json" for e in claims),
    ]


def _write_log(folder: Path, tool: str, results: list[str]) -> str:
    run = {
        "tool": {"driver": {"name": tool}},
        "columnKind": "unicodeCodePoints",
        "results": list(map(msgspec.Raw, results)),
    }
    (folder / f"{tool}.sarif").write_bytes(msgspec.json.encode({"version": "2.1.0", "runs": [run]}))
    return f"{tool}.sarif"
