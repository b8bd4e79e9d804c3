"""`primaryLocationLineHash`, by which GitHub follows an alert from one commit to the next.

It is a polynomial, in base 37 and modulo 2**64, of the 100 UTF-16 units from the line's start, not counting
spaces and tabs. A count follows, of the lines up to this one that have the same hash.
"""

import re
import struct
from collections.abc import Collection
from functools import cache
from itertools import accumulate, compress

_WINDOW = 100
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
# Each window fills this many lanes of a large integer, and this many windows are hashed at once.
_LANES, _BATCH = 128, 64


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
    found, earlier = list[tuple[int, str, int]](), dict[str, int]()
    # Only a line that reads like a wanted one can share its window.
    for index in compress(range(len(rows)), map(wanted.__contains__, rows)):
        start = ends[index] + index
        window = text[start : start + _WINDOW]
        count = earlier[window] = earlier.get(window, 0) + 1
        if index + 1 in lines:
            found.append((index + 1, window, count))
    windows = [window for _, window, _ in found]
    values = (
        value for at in range(0, len(windows), _BATCH) for value in _polynomials(windows[at : at + _BATCH])
    )
    return {line: f"{value:x}:{count}" for (line, _, count), value in zip(found, values, strict=True)}


def _polynomials(windows: list[str]) -> tuple[int, ...]:
    """The units are lanes of one large integer, so seven steps do the work of a hundred for each window."""
    padding = "\0" * (_LANES - _WINDOW)
    whole = (each if len(each) == _WINDOW else f"{each}\uffff".ljust(_WINDOW, "\0") for each in windows)
    text = padding + padding.join(whole)
    unit_bytes = 1 if text.isascii() else 2
    value = int.from_bytes(text.encode("ascii" if unit_bytes == 1 else "utf-16-be", "surrogatepass"))
    for bits, low_lanes, factor in _folds(unit_bytes):
        value = (value >> bits & low_lanes) * factor + (value & low_lanes)
    size = _LANES * unit_bytes
    return struct.unpack(">" + f"{size - 8}xQ" * len(windows), value.to_bytes(size * len(windows)))


@cache
def _folds(unit_bytes: int) -> list[tuple[int, int, int]]:
    """Each step joins pairs of lanes. It has their width, a mask of the low ones, and the high ones' factor."""
    folds = []
    for step in range(_LANES.bit_length() - 1):
        width, pairs = unit_bytes << step, _LANES * _BATCH >> step + 1
        low_lanes = int.from_bytes((bytes(width) + b"\xff" * width) * pairs)
        folds.append((width * 8, low_lanes, pow(37, 1 << step, 2**64)))
    return folds


def _surrogates(character: re.Match[str]) -> str:
    high, low = divmod(ord(character[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)
