"""Ask the Python linters for their rules."""

import inspect
import json
import re
import subprocess
from collections.abc import Iterator
from importlib.metadata import distribution, entry_points

from scripts.rules.listing import Listed, output, program

_NOT_FOR_FLAKE8 = re.compile(r"(AIR|FAST|FLY|I|NPY|PERF|PGH|PL[CERW]|RUF|UP)\d")
# ruff gave these plugins' codes a prefix of its own.
_FLAKE8_PREFIXES = {"COM": "C", "RET": "R", "RSE": "R", "TID": "I", "DJ0": "DJ", "FIX": None, "TC": None}


def ruff() -> Iterator[Listed]:
    yield Listed("invalid-syntax", "correctness")
    for rule in _ruff_rules():
        code = rule["code"] or rule["name"]
        origin = re.sub(r"^PL(?=[CERW]\d)", "pylint/", re.sub(r"^S(?=\d)", "bandit/B", code))
        yield Listed(code, rule["category"], rule["name"] if rule["code"] else "", origin * (origin != code))


def flake8() -> Iterator[Listed]:
    """flake8 has no listing: take the codes in the installed plugins' source, and those that ruff ported."""
    packages = {point.dist.name for point in entry_points(group="flake8.extension")} | {"pycodestyle"}
    for package in packages:
        for file in distribution(package).files or ():
            if file.suffix == ".py" and "test" not in file.parts[0]:
                codes = re.findall(r"""["']((?:[A-GNW]|SIM)\d{3})[ :"']""", file.read_text("utf-8"))
                yield from map(Listed, codes)
    for rule in _ruff_rules():
        if code := _flake8_code(rule["code"]):
            yield Listed(code, origins=f"ruff/{rule['code']}")


def pylint() -> Iterator[Listed]:
    from pylint.extensions import initialize
    from pylint.lint import PyLinter

    linter = PyLinter()
    linter.load_default_plugins()
    initialize(linter)
    for message in linter.msgs_store.messages:
        yield Listed(message.msgid, aliases=message.symbol)


def bandit() -> Iterator[Listed]:
    from bandit.core.extension_loader import MANAGER
    from bandit.core.issue import Cwe

    for code, rule in MANAGER.blacklist_by_id.items():
        yield Listed(code, rule["level"].lower(), rule["name"], cwe=str(rule["cwe"]))
    for code, extension in MANAGER.plugins_by_id.items():
        # A plugin names its CWE only where it raises an issue, which may be in a helper.
        source = inspect.getsource(extension.plugin) + inspect.getsource(inspect.getmodule(extension.plugin))
        cwe = getattr(Cwe, re.findall(r"Cwe\.([A-Z_]+)", source)[0])
        yield Listed(code, aliases=extension.name, cwe=str(cwe))


def mypy() -> Iterator[Listed]:
    from mypy.errorcodes import error_codes

    return map(Listed, error_codes)


def pyright() -> Iterator[Listed]:
    """From the npm package's bundle, which holds the rules as an enumeration."""
    for bundle in (program("pyright").resolve().parent / "dist").glob("*.js"):
        yield from map(Listed, re.findall(r'\.(report[A-Z]\w+) ?= ?"\1"', bundle.read_text("utf-8")))


def ty() -> Iterator[Listed]:
    return (
        Listed(rule["name"]) for rule in json.loads(output("ty", "explain", "rule", "--output-format=json"))
    )


def pyrefly() -> Iterator[Listed]:
    """It lists its kinds of error only when it is given one that does not exist."""
    refusal = subprocess.run(
        [program("pyrefly"), "check", "--error=?"], capture_output=True, text=True, check=False
    )
    return map(Listed, re.findall(r"possible values: (.*)\]", refusal.stderr)[0].split(", "))


def _ruff_rules() -> list[dict[str, str]]:
    return json.loads(output("ruff", "rule", "--all", "--output-format", "json"))


def _flake8_code(code: str | None) -> str | None:
    if code is None or _NOT_FOR_FLAKE8.match(code):
        return None
    for ours, theirs in _FLAKE8_PREFIXES.items():
        if code.startswith(ours):
            return theirs and theirs + code.removeprefix(ours)
    return code
