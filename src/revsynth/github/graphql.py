"""Read a pull request's lists through GraphQL, page after page."""

from collections.abc import Iterator
from typing import Any, Generic, TypeVar

import msgspec

from revsynth.github.client import Client, GitHubError
from revsynth.github.pulls import READ, Address, shaped

_QUERY = """query($owner: String!, $name: String!, $number: Int!%s) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    %s } } }"""
_PAGE = "%s(first: 100, after: $after) { pageInfo { hasNextPage endCursor } nodes { %s } }"

_Node = TypeVar("_Node")


class _PageInfo(msgspec.Struct, rename="camel"):
    has_next_page: bool = False
    end_cursor: str | None = None


class Page(msgspec.Struct, Generic[_Node], rename="camel"):
    nodes: list[_Node | None]
    page_info: _PageInfo = msgspec.field(default_factory=_PageInfo)


def nodes(
    client: Client, address: Address, connection: str, fields: str, shape: type[Page[_Node]]
) -> Iterator[_Node]:
    cursor: str | None = None
    seen: set[str | None] = set()
    while cursor not in seen:
        seen.add(cursor)
        page = shaped(
            field_of(client, address, connection, _PAGE % (connection, fields), after=cursor), shape
        )
        yield from (node for node in page.nodes if node is not None)
        if not page.page_info.has_next_page:
            return
        cursor = page.page_info.end_cursor
    raise GitHubError(f"GitHub's pages of the {connection} of {address} go round in a circle")


def field_of(client: Client, address: Address, name: str, selection: str, **cursors: str | None) -> Any:
    """The pull request's field `name`, which `selection` asks for."""
    where = {"owner": address.repository.owner, "name": address.repository.name, "number": address.number}
    declared = "".join(f", ${cursor}: String" for cursor in cursors)
    answer = client.graphql(_QUERY % (declared, selection), where | cursors, permission=READ)
    try:
        return answer["repository"]["pullRequest"][name]
    except (KeyError, TypeError):
        raise GitHubError(f"GitHub shows no {name} of {address}") from None
