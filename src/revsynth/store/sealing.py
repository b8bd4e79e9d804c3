"""Make a cache entry unreadable to whoever lacks the sources that it was made from.

Findings quote source lines, and are cached before it is known which lines hold a secret. Masking them would
also make one tool's entry depend on what another found. So an entry is encrypted with its own key, the digest
of all that went into it. This keeps it private; it does not show who wrote it.
"""

import os
from hashlib import shake_256

_NONCE_BYTES = 16


def seal(data: bytes, key: bytes) -> bytes:
    """`key` must not be stored, so an entry's name has to be another digest than its key."""
    nonce = os.urandom(_NONCE_BYTES)
    return nonce + _xor_with_stream(data, nonce + key)


def unseal(sealed: bytes, key: bytes) -> bytes:
    """A wrong key gives noise, which no decoder accepts."""
    return _xor_with_stream(sealed[_NONCE_BYTES:], sealed[:_NONCE_BYTES] + key)


def _xor_with_stream(data: bytes, seed: bytes) -> bytes:
    stream = shake_256(seed).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))
