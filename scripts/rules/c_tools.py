"""Ask the C and C++ linters and GCC for their rules."""

import re
from collections.abc import Iterator

from defusedxml.ElementTree import fromstring

from scripts.rules.listing import Listed, output


def clang_tidy() -> Iterator[Listed]:
    return map(Listed, output("clang-tidy", "--list-checks", "--checks=*").partition(":")[2].split())


def cppcheck() -> Iterator[Listed]:
    for error in fromstring(output("cppcheck", "--errorlist")).iter("error"):
        yield Listed(error.get("id", ""), error.get("severity", ""), cwe=error.get("cwe", ""))


def gcc() -> Iterator[Listed]:
    """The list also has the warnings of other languages, which do no harm."""
    return map(
        Listed, re.findall(r"^  (-W(?!no-)[\w+-]*[\w+])", output("gcc", "--help=warnings"), re.MULTILINE)
    )
