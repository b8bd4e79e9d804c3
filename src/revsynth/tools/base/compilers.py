"""What GCC and Clang have in common."""

import re

from msgspec.structs import replace

from revsynth.tools.base.layouts import LINE_AND_COLUMN, file_ending_in
from revsynth.tools.base.tool import LogLine

# Analysers print this too, but end the line with a rule that is no flag.
DIAGNOSTIC = (
    " {0,8}"
    + file_ending_in(r"[chCHS]|cc|hh|[cht]pp|[ch]xx|c\+\+|tcc|in[cl]|ipp|cuh?|mm?")
    + rf":{LINE_AND_COLUMN}:(?:\{{[\d:{{}}-]+\}}:)? (?P<severity>fatal error|error|warning|note|remark): "
    r"(?!.* \[\w[\w.,+=-]*\]$)"
    r"(?P<message>.+?)(?: \[(?P<rule>-[^\[\]\n]{1,200})\])?$"
)


def with_plain_flag(line: LogLine) -> LogLine | None:
    """`-Werror=format=` and `-Werror,-Wformat` are both the rule `-Wformat`. None if the rule is no flag."""
    if not (line.rule and line.rule.startswith("-")):
        return None
    flags = [flag for flag in line.rule.split(",") if flag.startswith("-") and flag != "-Werror"]
    return replace(line, rule=re.sub(r"^-Werror=", "-W", flags[0]).rstrip("=") if flags else None)
