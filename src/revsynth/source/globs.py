"""The patterns of `include` and `exclude`."""

import fnmatch
import re
from collections.abc import Iterable
from functools import cache


def matches(path: str, patterns: Iterable[str]) -> bool:
    """Globs as in `.gitignore`, roughly: one without a slash matches at any depth, and a folder covers its files."""
    return _compiled(tuple(patterns)).match(path) is not None


@cache
def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    forms = set()
    for pattern in patterns:
        bare = pattern.removeprefix("./").strip("/")
        anywhere = bare.removeprefix("**/")
        forms |= {anywhere, f"*/{anywhere}"} if "/" not in pattern.rstrip("/") or anywhere != bare else {bare}
    forms |= {form.replace("/**/", "/") for form in forms}
    return re.compile(
        "|".join(fnmatch.translate(form + rest) for form in forms for rest in ("", "/*")) or "(?!)"
    )
