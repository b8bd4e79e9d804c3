"""One spelling for each tool and rule, whichever format it came in."""

import re

from revsynth.rules.table import NO_RULE, table_of, tools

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
# Ids that only one tool has.
_SHAPES = {
    "biome": r"lint/[a-z1]+/(no|use)[A-Z]\w+",
    "oxlint": r"(eslint|typescript|oxc|unicorn)[\w-]*\(.+\)",
}


def canonical(tool: str, rule: str | None) -> tuple[str, str]:
    rule = rule or NO_RULE
    tool = _known_tool(tool, rule) or tool
    table = table_of(tool)
    return tool, table.aliases.get(rule, rule) if table else rule


def split_name(name: str) -> tuple[str, str]:
    """The tool and the rule of a "TOOL/RULE" in the settings."""
    tool, _, rule = name.partition("/")
    return tool.lower(), rule


def is_glob(name: str) -> bool:
    return any(wildcard in name for wildcard in "*?[")


def _known_tool(tool: str, rule: str) -> str | None:
    """Checkstyle, GitLab and plain text name no tool, so it is called after a file such as `ruff-report`."""
    words = (_TOOLS.get(word, word) for word in re.split(r"[\W_]+", tool))
    shaped = (name for name, shape in _SHAPES.items() if re.fullmatch(shape, rule))
    return next((word for word in words if word in tools()), None) or next(shaped, None)
