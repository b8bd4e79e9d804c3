"""Ask the Go linters for their rules."""

import json
import re
from collections.abc import Iterator

from scripts.rules.listing import Listed, output


def govet() -> Iterator[Listed]:
    return map(Listed, re.findall(r"^    ([a-z]+) ", output("go", "tool", "vet", "help"), re.MULTILINE))


def staticcheck() -> Iterator[Listed]:
    return (Listed(line.split()[0]) for line in output("staticcheck", "-list-checks").splitlines())


def golangci_lint() -> Iterator[Listed]:
    return (
        Listed(linter["name"]) for linter in json.loads(output("golangci-lint", "help", "linters", "--json"))
    )
