"""The one comment that `collect --post` keeps up to date."""

import re
from dataclasses import dataclass

import msgspec

from revsynth.errors import RevsynthError
from revsynth.github.client import Client, GitHubError
from revsynth.github.graphql import Page, nodes
from revsynth.github.history import WRITE
from revsynth.github.pulls import Address
from revsynth.system.values import as_object, as_text

FORMAT_VERSION = 1
MARKER = f"<!-- revsynth-digest:{FORMAT_VERSION} -->"

_MARKER = re.compile(r"<!-- revsynth-digest:(\d{1,9}) -->\s*\Z")
# GitHub may take these seconds to show a comment whose request got no clear answer.
_PAUSES = (1, 4)


class _Comment(msgspec.Struct, rename="camel"):
    full_database_id: str | int
    body: str
    url: str
    viewer_did_author: bool


@dataclass(frozen=True)
class PostedDigest:
    id: int
    body: str
    url: str


def is_digest(body: str) -> bool:
    found = _MARKER.search(body)
    if found and int(found[1]) > FORMAT_VERSION:
        raise RevsynthError("a newer revsynth keeps this pull request's digest; upgrade to update it")
    return found is not None


def own_digest(client: Client, address: Address) -> PostedDigest | None:
    """Anyone can type the marker, so only a comment by the token's own account counts."""
    for comment in nodes(
        client, address, "comments", "fullDatabaseId body url viewerDidAuthor", Page[_Comment]
    ):
        if comment.viewer_did_author and is_digest(comment.body):
            return PostedDigest(int(comment.full_database_id), comment.body, comment.url)
    return None


def edit_digest(client: Client, address: Address, digest: PostedDigest, body: str) -> None:
    client.patch(
        f"{address.repository.api_path}/issues/comments/{digest.id}", {"body": body}, permission=WRITE
    )


def create_digest(client: Client, address: Address, body: str) -> str:
    """Returns its URL. It is never sent twice: the next run posts it if this one did not."""
    try:
        answer = client.post(address.comments_path, {"body": body}, permission=WRITE)
    except GitHubError as error:
        for pause in _PAUSES if error.uncertain else ():
            client.sleep(pause)
            if created := own_digest(client, address):
                return created.url
        raise
    return as_text(as_object(answer).get("html_url")) or ""
