"""Notice the errors in a log that no reader understood, so that the run does not pass for complete."""

import re
from collections.abc import Iterable

# A compiler's word for its level has punctuation around it, which the word in a sentence or a name lacks.
_ERROR = re.compile(
    r"(?:^|[\s:>\])])(?:fatal(?: error)?|error)(?: ?\[[\w:-]{1,60}\]| [A-Z]{0,8}[#-]?\d{1,6}(?:-D)?)? ?:(?!:)"
    r"|\[(?:error|fatal|severe)\]|^\s{0,20}(?:e: |error\b[ -]{1,3}\S|\d+:\d+ +error )|^npm ERR!"
    r"|: undefined reference to ",
    re.IGNORECASE,
)
# These only count the errors, or say that there were some.
_SUMMARY = re.compile(
    r"could not compile|aborting due to|\b\d+ (?:previous )?errors?\b|too many errors|\berrors?: 0\b"
    r"|ld returned \d+ exit status|warnings found and -Werror",
    re.IGNORECASE,
)
# An excerpt of the source may say anything.
_EXCERPT = re.compile(r"\s*\d*\s*\|")


def unread_errors(rows: Iterable[str]) -> str | None:
    """Why the run is incomplete, given the lines that gave no finding. None if none of them is an error."""
    errors = [
        row for row in rows if _ERROR.search(row) and not _SUMMARY.search(row) and not _EXCERPT.match(row)
    ]
    if not errors:
        return None
    count = "an error line was" if len(errors) == 1 else f"{len(errors)} error lines were"
    return f"{count} not understood, such as {errors[0].strip()[:200]!r}"
