"""`primaryLocationLineHash`, by which GitHub follows an alert from one commit to the next.

It is a polynomial, in base 37 and modulo 2**64, of the 100 UTF-16 units from the line's start, not counting
spaces and tabs. A count follows, of the lines up to this one that have the same hash.
"""

import re
from collections.abc import Collection
from itertools import accumulate, compress

_WINDOW = 100
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def _fold(bits: int) -> tuple[int, int, int]:
    """To join each pair of `bits`-wide lanes: their width, a mask of the low ones, and the high ones' factor."""
    low_lanes = sum((2**bits - 1) << start for start in range(0, _WINDOW * 16, bits * 2))
    return bits, low_lanes, pow(37, bits // 16, 2**64)


_FOLDS = [_fold(16 << step) for step in range(_WINDOW.bit_length())]


def line_hashes(data: bytes, lines: Collection[int]) -> dict[int, str]:
    """For each of `lines` that the file has."""
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if data.isascii():
        text = data.translate(None, b" \t").decode()
    else:
        text = _ASTRAL.sub(_surrogates, data.decode(errors="replace").replace(" ", "").replace("\t", ""))
    rows = text.split("\n", max(lines))[: max(lines)]
    ends = list(accumulate(map(len, rows), initial=0))
    wanted = {rows[number - 1][:_WINDOW] for number in lines if number <= len(rows)}
    if any(len(row) == _WINDOW for row in wanted):
        rows = [row[:_WINDOW] for row in rows]
    hashes, earlier = {}, dict[str, int]()
    # Only a line that reads like a wanted one can share its window.
    for index in compress(range(len(rows)), map(wanted.__contains__, rows)):
        start = ends[index] + index
        window = text[start : start + _WINDOW]
        count = earlier[window] = earlier.get(window, 0) + 1
        if index + 1 in lines:
            hashes[index + 1] = f"{_polynomial(window):x}:{count}"
    return hashes


def _polynomial(window: str) -> int:
    """The units are lanes of one large integer, so seven steps do the work of a hundred."""
    if len(window) < _WINDOW:
        window = f"{window}\uffff".ljust(_WINDOW, "\0")
    value = int.from_bytes(window.encode("utf-16-be", "surrogatepass"))
    for bits, low_lanes, factor in _FOLDS:
        value = (value >> bits & low_lanes) * factor + (value & low_lanes)
    return value & 2**64 - 1


def _surrogates(character: re.Match[str]) -> str:
    high, low = divmod(ord(character[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)
