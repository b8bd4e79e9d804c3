"""The reviews and threads that revsynth has left on a pull request."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

import msgspec

from revsynth.github.client import Client, GitHubError
from revsynth.github.markers import CommentMarker, ReviewMarker, marker_in
from revsynth.github.pulls import READ, Address, shaped

WRITE = "pull-requests: write"

_QUERY = """query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    %s(first: 100, after: $after) { pageInfo { hasNextPage endCursor } nodes { %s } } } } }"""
_RESOLVE = "mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { isResolved } } }"

_Node = TypeVar("_Node")


class _PageInfo(msgspec.Struct, rename="camel"):
    has_next_page: bool = False
    end_cursor: str | None = None


class _Page(msgspec.Struct, Generic[_Node], rename="camel"):
    nodes: list[_Node | None]
    page_info: _PageInfo = msgspec.field(default_factory=_PageInfo)


class _Post(msgspec.Struct, rename="camel"):
    body: str
    viewer_did_author: bool
    state: str = ""
    url: str = ""


class _Thread(msgspec.Struct, rename="camel"):
    id: str
    is_resolved: bool
    comments: _Page[_Post]


@dataclass(frozen=True)
class PostedReview:
    url: str
    marker: ReviewMarker


@dataclass(frozen=True)
class Thread:
    id: str
    is_resolved: bool
    marker: CommentMarker


@dataclass(frozen=True)
class History:
    reviews: list[PostedReview]
    threads: list[Thread]

    def of_commit(self, commit: str) -> list[ReviewMarker]:
        return [review.marker for review in self.reviews if review.marker.commit == commit]


def own_reviews(client: Client, address: Address) -> list[PostedReview]:
    """The oldest first."""
    return [
        PostedReview(post.url, marker)
        for post in _nodes(client, address, "reviews", "body viewerDidAuthor state url", _Page[_Post])
        if post.viewer_did_author and post.state != "PENDING"
        if (marker := marker_in(post.body, ReviewMarker))
    ]


def own_threads(client: Client, address: Address) -> list[Thread]:
    fields = "id isResolved comments(first: 1) { nodes { body viewerDidAuthor } }"
    return [
        Thread(thread.id, thread.is_resolved, marker)
        for thread in _nodes(client, address, "reviewThreads", fields, _Page[_Thread])
        for post in thread.comments.nodes[:1]
        if post and post.viewer_did_author and (marker := marker_in(post.body, CommentMarker))
    ]


def resolve(client: Client, thread: Thread) -> None:
    client.graphql(_RESOLVE, {"id": thread.id}, permission="contents: write")


def _nodes(
    client: Client, address: Address, connection: str, fields: str, shape: type[_Page[_Node]]
) -> Iterator[_Node]:
    where = {"owner": address.repository.owner, "name": address.repository.name, "number": address.number}
    cursor: str | None = None
    seen: set[str | None] = set()
    while cursor not in seen:
        seen.add(cursor)
        answer = client.graphql(_QUERY % (connection, fields), where | {"after": cursor}, permission=READ)
        try:
            page = shaped(answer["repository"]["pullRequest"][connection], shape)
        except (KeyError, TypeError):
            raise GitHubError(f"GitHub shows no {connection} of {address}") from None
        yield from (node for node in page.nodes if node is not None)
        if page.page_info.has_next_page:
            cursor = page.page_info.end_cursor
