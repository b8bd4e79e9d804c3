"""One spelling for each tool and rule, whichever format it came in."""

from revsynth.rules.table import NO_RULE, table_of

# Tools that use another's rule ids.
_TOOLS = {
    "basedpyright": "pyright",
    "pylance": "pyright",
    "dmypy": "mypy",
    "mccabe": "flake8",
    "pep8": "flake8",
    "pycodestyle": "flake8",
    "pydocstyle": "flake8",
    "pyflakes": "flake8",
}


def canonical(tool: str, rule: str | None) -> tuple[str, str]:
    tool, rule = _TOOLS.get(tool, tool), rule or NO_RULE
    table = table_of(tool)
    return tool, table.aliases.get(rule, rule) if table else rule
