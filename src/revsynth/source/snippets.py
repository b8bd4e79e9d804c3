"""Source text as a finding keeps it, bounded and without secrets, and how to compare that with the source."""

from functools import lru_cache
from hashlib import blake2b

# In source text, one of these stands for each character of a secret, so that columns stay true.
MASK = "•"

_LONGEST_KEPT = 1000
_DIGEST_PREFIX = "blake2b:"


def reads_as(kept: str, actual: str) -> bool:
    """Whether `actual` equals `kept`, where a mask in `kept` stands for any character."""
    if MASK not in kept or len(kept) != len(actual):
        return kept == actual
    return all(ours in (MASK, theirs) for ours, theirs in zip(kept, actual, strict=True))


def bounded(text: str | None) -> str | None:
    """The form in which `Edit.before` keeps lines: as they are, or as a digest if they are long."""
    return text if text is None or len(text) <= _LONGEST_KEPT else digest_of(text)


@lru_cache(maxsize=16)  # A minified file has thousands of fixes on one line.
def digest_of(text: str) -> str:
    return _DIGEST_PREFIX + blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def is_digest(before: str) -> bool:
    return before.startswith(_DIGEST_PREFIX)


def is_unchanged(before: str | None, actual: str | None) -> bool:
    """Whether `actual` is exactly the text that `Edit.before` was made from."""
    if before is None or actual is None:
        return False
    return before == actual or (is_digest(before) and before == digest_of(actual))
