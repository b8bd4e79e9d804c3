"""Write the rule tables: python -m scripts.rules [--ask TOOL...] [--rename-kinds]."""

import argparse

from revsynth.tools.rules.table import TABLES
from scripts.rules import c_tools, go_tools, javascript_tools, listing, other_tools, python_tools
from scripts.rules.build import CURATED, Language

LISTINGS = {
    "ruff": python_tools.ruff,
    "flake8": python_tools.flake8,
    "pylint": python_tools.pylint,
    "bandit": python_tools.bandit,
    "mypy": python_tools.mypy,
    "pyright": python_tools.pyright,
    "ty": python_tools.ty,
    "pyrefly": python_tools.pyrefly,
    "eslint": javascript_tools.eslint,
    "oxlint": javascript_tools.oxlint,
    "biome": javascript_tools.biome,
    "stylelint": other_tools.stylelint,
    "govet": go_tools.govet,
    "staticcheck": go_tools.staticcheck,
    "golangci-lint": go_tools.golangci_lint,
    "clang-tidy": c_tools.clang_tidy,
    "cppcheck": c_tools.cppcheck,
    "gcc": c_tools.gcc,
    "clippy": other_tools.clippy,
    "rubocop": other_tools.rubocop,
}

parser = argparse.ArgumentParser(prog="python -m scripts.rules", description="Write the rule tables.")
parser.add_argument(
    "--ask", nargs="+", choices=LISTINGS, default=[], help="first read these tools' listings anew"
)
parser.add_argument(
    "--rename-kinds", action="store_true", help="let kinds change, and users' fingerprints too"
)
options = parser.parse_args()

for tool in options.ask:
    listing.save(tool, LISTINGS[tool]())
languages = [Language(path, keep_kinds=not options.rename_kinds) for path in CURATED]
for tool, table in [(tool, language.table(tool)) for language in languages for tool in language.tools]:
    (TABLES / f"{tool}.json").write_text(table, encoding="utf-8")
