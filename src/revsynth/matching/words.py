"""Split text, prose and identifiers alike, into words."""

import re
from functools import lru_cache

import snowballstemmer

# A finding has made its point by then, and the work for each stays bounded.
LONGEST_TEXT = 4000

_WORD = re.compile(
    r"ReDoS|DoS|NoSQL|OAuth|NaN|[A-Z]{2,}[si](?![a-z])"  # spelled like identifiers, but one word
    r"|[A-ZÀ-Þ]?[a-zß-öø-ɏ]+|[A-Z]+(?![a-z])|\d+"
    r"|[^\W\d_A-Za-z]+"
)
_CONTRACTED_NOT = re.compile(r"(?:\b(?:[Cc]a|[Ww]o))?n['\u2019]t\b|\b[Cc]annot\b")
_BRITISH = re.compile(r"(?<=\w{3}[iy])s(?=(?:e[dsr]?|ers|ing|ations?)$)")


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    # A stemmer holds the word that it works on, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(_BRITISH.sub("z", word)))


def words_of(text: str) -> list[str]:
    """In lower case and in order: "getUserID doesn't" is get, user, id, does, not."""
    return [word.lower() for word in _WORD.findall(spell_out_not(text[:LONGEST_TEXT]))]


def spell_out_not(text: str) -> str:
    return _CONTRACTED_NOT.sub(" not", text)
