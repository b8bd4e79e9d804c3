"""Write the rule tables: python -m scripts.rules [--ask TOOL...] [--rename-kinds]."""

import argparse

from revsynth.tools.rules.table import TABLES
from scripts.rules import javascript_tools, listing, python_tools
from scripts.rules.build import CURATED, Language

LISTINGS = {
    "ruff": python_tools.ruff,
    "flake8": python_tools.flake8,
    "pylint": python_tools.pylint,
    "bandit": python_tools.bandit,
    "mypy": python_tools.mypy,
    "pyright": python_tools.pyright,
    "eslint": javascript_tools.eslint,
    "oxlint": javascript_tools.oxlint,
    "biome": javascript_tools.biome,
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
