"""Post a review exactly once."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path

from filelock import SoftFileLock, Timeout

from revsynth.errors import RevsynthError
from revsynth.github.client import Client, GitHubError
from revsynth.github.history import WRITE, own_reviews
from revsynth.github.pulls import Address
from revsynth.system.values import Json, as_object, as_text

# These are the seconds before each look for a review whose request got no clear answer.
_PAUSES = (1, 4)
_LOCK_SECONDS = 300


@contextmanager
def one_at_a_time(address: Address) -> Iterator[None]:
    """Between this machine's runs, the last look at the history and the post are one step."""
    name = blake2b(f"{address.repository.host}/{address}".lower().encode(), digest_size=8).hexdigest()
    path = Path(tempfile.gettempdir(), f"revsynth-posting-{name}.lock")
    try:
        with SoftFileLock(path, timeout=_LOCK_SECONDS):
            yield
    except Timeout as error:
        raise RevsynthError(f"another revsynth is posting to {address}; if none is, remove {path}") from error


def post_once(
    client: Client, address: Address, nonce: str, payload: Json, in_body: Callable[[], Json]
) -> tuple[str, bool]:
    """The review's URL, and whether it took `in_body`: the payload without inline comments."""
    try:
        return _send(client, address, nonce, payload), False
    except GitHubError as error:
        if error.mentions("pending review"):
            raise RevsynthError(
                f"you have a pending review on {address}; submit or discard it on GitHub, then run this again"
            ) from error
        # One anchor that GitHub cannot place fails them all, and it does not say which.
        if error.status != 422 or not payload["comments"]:
            raise
    return _send(client, address, nonce, in_body()), True


def _send(client: Client, address: Address, nonce: str, payload: Json, tries: int = 2) -> str:
    try:
        answer = client.post(f"{address.api_path}/reviews", payload, permission=WRITE)
        return as_text(as_object(answer).get("html_url")) or ""
    except GitHubError as error:
        if not error.uncertain:
            raise
        # GitHub has no idempotency key, and may have created the review all the same.
        for pause in _PAUSES:
            client.sleep(pause)
            for review in own_reviews(client, address):
                if review.marker.nonce == nonce:
                    return review.url
        if tries == 1:
            raise
    return _send(client, address, nonce, payload, tries - 1)
