"""The reviews and threads that revsynth has left on a pull request."""

from dataclasses import dataclass

import msgspec

from revsynth.github.client import Client
from revsynth.github.graphql import Page, nodes
from revsynth.github.markers import CommentMarker, ReviewMarker, marker_in
from revsynth.github.pulls import Address

WRITE = "pull-requests: write"

_RESOLVE = "mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { isResolved } } }"


class _Post(msgspec.Struct, rename="camel"):
    body: str
    viewer_did_author: bool
    state: str = ""
    url: str = ""


class _Thread(msgspec.Struct, rename="camel"):
    id: str
    is_resolved: bool
    comments: Page[_Post]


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
    """The oldest comes first."""
    return [
        PostedReview(post.url, marker)
        for post in nodes(client, address, "reviews", "body viewerDidAuthor state url", Page[_Post])
        if post.viewer_did_author and post.state != "PENDING"
        if (marker := marker_in(post.body, ReviewMarker))
    ]


def own_threads(client: Client, address: Address) -> list[Thread]:
    fields = "id isResolved comments(first: 1) { nodes { body viewerDidAuthor } }"
    return [
        Thread(thread.id, thread.is_resolved, marker)
        for thread in nodes(client, address, "reviewThreads", fields, Page[_Thread])
        for post in thread.comments.nodes[:1]
        if post and post.viewer_did_author and (marker := marker_in(post.body, CommentMarker))
    ]


def resolve(client: Client, thread: Thread) -> None:
    client.graphql(_RESOLVE, {"id": thread.id}, permission="contents: write")
