"""Ask the linters for Rust, Ruby and style sheets for their rules."""

import re
from collections.abc import Iterator

from scripts.rules.listing import Listed, output, program


def clippy() -> Iterator[Listed]:
    """Clippy's lints by their group, and the compiler's by their default level."""
    listing = output("clippy-driver", "-W", "help")
    for name, level in re.findall(r"^ +([a-z\d-]+) +(allow|warn|deny|forbid) ", listing, re.MULTILINE):
        yield Listed(name.replace("-", "_"), level)
    for group, lints in re.findall(r"^ *clippy::(?!all )(\w+) +(clippy::.*)", listing, re.MULTILINE):
        yield from (Listed(name.replace("-", "_"), group) for name in lints.split(", "))


def rubocop() -> Iterator[Listed]:
    return map(Listed, re.findall(r"^([A-Z]\w+/\w+):$", output("rubocop", "--show-cops"), re.MULTILINE))


def stylelint() -> Iterator[Listed]:
    rules = program("stylelint").resolve().parents[1] / "lib" / "rules"
    return (Listed(path.name) for path in rules.iterdir() if path.is_dir())
