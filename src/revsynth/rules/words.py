"""Split text, prose and identifiers alike, into words."""

import re
from collections.abc import Callable
from functools import lru_cache

import Stemmer

# A finding has made its point by then, and the work for each stays bounded.
LONGEST_TEXT = 4000

_WORD = re.compile(
    r"ReDoS|DoS|NoSQL|OAuth|NaN|[A-Z]{2,}[si](?![a-z])"  # spelled like identifiers, but one word
    r"|[A-Z]?[a-zß-öø-ɏ]+|[A-Z]+(?![a-z])|\d+"
    r"|[\u3040-\u30ff\u3400-\u9fff]"  # Chinese and Japanese are written without spaces
    r"|[^\W\d_A-Z\u3040-\u30ff\u3400-\u9fff]+"
)
_CONTRACTED_NOT = re.compile(r"n(?:['\u2019]t|(?<=[Cc]an)not)\b")

stem: Callable[[str], str] = lru_cache(maxsize=1 << 16)(Stemmer.Stemmer("english", 0).stemWord)


def words_of(text: str) -> list[str]:
    """In lower case and in order: "getUserID doesn't" is get, user, id, does, not."""
    return [word.lower() for word in _WORD.findall(spell_out_not(text[:LONGEST_TEXT]))]


def spell_out_not(text: str) -> str:
    return _CONTRACTED_NOT.sub(" not", text).replace("ca not", "can not").replace("wo not", "will not")
