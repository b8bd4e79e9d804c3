"""`primaryLocationLineHash`, by which GitHub follows an alert from one commit to the next."""

import sys
from array import array
from collections import Counter
from collections.abc import Collection
from operator import mul

_WINDOW = 100
_MASK = 2**64 - 1
_POWERS = [pow(37, _WINDOW - 1 - i, 2**64) for i in range(_WINDOW)]
_UTF16 = "utf-16-le" if sys.byteorder == "little" else "utf-16-be"


def line_hashes(data: bytes, lines: Collection[int]) -> dict[int, str]:
    """For each of `lines` that the file has, the hash of the 100 non-blank UTF-16 units from its start."""
    text = data.decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace(" ", "").replace("\t", "")
    padded = text + "\uffff" + "\0" * _WINDOW
    hashes, earlier, start = {}, Counter[str](), 0
    for number, line in enumerate(text.split("\n", max(lines))[: max(lines)], 1):
        window = padded[start : start + _WINDOW]
        if not window.isascii():
            window = "".join(map(chr, array("H", window.encode(_UTF16))[:_WINDOW]))
        earlier[window] += 1
        if number in lines:
            hashes[number] = f"{sum(map(mul, map(ord, window), _POWERS)) & _MASK:x}:{earlier[window]}"
        start += len(line) + 1
    return hashes
