"""Cut WordLlama's token vectors down to what the matcher reads, and write them into the package.

pip download --no-deps wordllama==0.4.0.post1
python -m scripts.matching.vectors wordllama-*.whl
"""

import argparse
import json
import re
import zipfile
from pathlib import Path

import msgspec
import numpy as np

from revsynth.matching.vectors import DIMENSIONS, TABLE_PATH, WORD_START, ZERO, Table

# The matcher looks up lower-case words, which are made of these pieces alone.
PIECE = re.compile(f"{WORD_START}?[a-z]*")
# One byte holds a component in steps of this size. One in ten thousand is too large, and is clipped.
STEP = 0.04


def read_matrix(safetensors: bytes) -> np.ndarray:
    """The file is the length of a JSON header, the header, and here one matrix of half-precision numbers."""
    start = 8 + int.from_bytes(safetensors[:8], "little")
    return np.frombuffer(safetensors, "<f2", offset=start).reshape(-1, 256).astype(float)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("wheel", type=Path)
    with zipfile.ZipFile(parser.parse_args().wheel) as wheel:
        matrix = read_matrix(wheel.read("wordllama/weights/l2_supercat_256.safetensors"))
        tokenizer = json.loads(wheel.read("wordllama/tokenizers/l2_supercat_tokenizer_config.json"))
        [licence] = [wheel.read(name) for name in wheel.namelist() if name.endswith("licenses/LICENSE")]
    rows = tokenizer["model"]["vocab"]
    pieces = sorted(filter(PIECE.fullmatch, rows), key=rows.get)
    # WordLlama was trained so that a vector's first components can stand for all of it.
    kept = matrix[[rows[piece] for piece in pieces], :DIMENSIONS]
    components = np.clip(np.rint(kept / STEP) + ZERO, 0, 255).astype(np.uint8)
    TABLE_PATH.write_bytes(msgspec.msgpack.encode(Table(pieces, components.tobytes())))
    TABLE_PATH.with_name("LICENSE.wordllama").write_bytes(licence)
    print(f"{len(pieces)} pieces, {TABLE_PATH.stat().st_size} bytes")


if __name__ == "__main__":
    main()
