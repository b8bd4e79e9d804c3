"""All that has been posted on a pull request: comments, reviews, code scanning alerts and check annotations.

The lists are lazy, so that a caller can keep the pages that came before a failure.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import msgspec

from revsynth.github.client import Client, GitHubError
from revsynth.github.graphql import Page, field_of, nodes
from revsynth.github.pulls import READ, Address, PullRequest, shaped
from revsynth.system.values import Json, as_object, as_text

_SEVERITY_FIELD = "copilotCodeReviewSeverity"
# GitHub answers so where a repository has no code scanning, which is not a source that went unread.
_NO_CODE_SCANNING = ("no analysis found", "must be enabled", "not enabled")


class _FirstComment(msgspec.Struct, rename="camel"):
    full_database_id: str | int | None = None
    copilot_code_review_severity: str | None = None


class _Thread(msgspec.Struct, rename="camel"):
    is_resolved: bool
    comments: Page[_FirstComment]


class _App(msgspec.Struct):
    slug: str = ""


class _Output(msgspec.Struct):
    annotations_count: int = 0
    text: str | None = None


class CheckRun(msgspec.Struct):
    id: int
    name: str
    output: _Output
    html_url: str | None = None
    app: _App | None = None


@dataclass(frozen=True)
class ThreadState:
    """What GraphQL knows of a thread, and REST does not."""

    comment_id: str
    is_resolved: bool
    # Copilot states a severity only here.
    severity: str | None


def inline_comments(client: Client, address: Address) -> Iterator[Json]:
    return _objects(client, f"{address.api_path}/comments", READ)


def reviews(client: Client, address: Address) -> Iterator[Json]:
    return _objects(client, f"{address.api_path}/reviews", READ)


def general_comments(client: Client, address: Address) -> Iterator[Json]:
    return _objects(client, address.comments_path, READ)


def thread_states(client: Client, address: Address) -> Iterator[ThreadState]:
    try:
        yield from _thread_states(client, address, f"fullDatabaseId {_SEVERITY_FIELD}")
    except GitHubError as error:
        # An older Enterprise Server refuses the whole query for a field that it lacks.
        if not error.mentions(_SEVERITY_FIELD):
            raise
        yield from _thread_states(client, address, "fullDatabaseId")


def last_editor(client: Client, address: Address) -> Json:
    """The account that last edited the description, in the shape of REST's `user`."""
    editor = as_object(field_of(client, address, "editor", "editor { __typename login }"))
    return {"login": as_text(editor.get("login")), "type": editor.get("__typename")}


def open_alerts(client: Client, address: Address, pull: PullRequest) -> Iterator[Json]:
    """A scan is filed under the merge commit or under the head. Alerts that the base has too get `is_old`."""
    refs = (f"refs/pull/{address.number}/{name}" for name in ("merge", "head"))
    found = {alert.get("number"): alert for ref in refs for alert in _alerts(client, address, ref)}
    old = {a.get("number") for a in _alerts(client, address, f"refs/heads/{pull.base.ref}")} if found else ()
    yield from (alert | {"is_old": number in old} for number, alert in found.items())


def check_runs(client: Client, address: Address, commit: str) -> Iterator[tuple[CheckRun, list[Json]]]:
    repository, permission = address.repository.api_path, "checks: read"
    for each in client.pages(
        f"{repository}/commits/{commit}/check-runs", key="check_runs", permission=permission
    ):
        check = shaped(each, CheckRun)
        path = f"{repository}/check-runs/{check.id}/annotations"
        yield check, list(_objects(client, path, permission)) if check.output.annotations_count else []


def _thread_states(client: Client, address: Address, fields: str) -> Iterator[ThreadState]:
    selection = f"isResolved comments(first: 1) {{ nodes {{ {fields} }} }}"
    for thread in nodes(client, address, "reviewThreads", selection, Page[_Thread]):
        for first in filter(None, thread.comments.nodes):
            yield ThreadState(
                str(first.full_database_id), thread.is_resolved, first.copilot_code_review_severity
            )


def _alerts(client: Client, address: Address, ref: str) -> Iterator[Json]:
    path = f"{address.repository.api_path}/code-scanning/alerts"
    try:
        yield from _objects(client, path, "security-events: read", ref=ref, state="open")
    except GitHubError as error:
        if not any(map(error.mentions, _NO_CODE_SCANNING)):
            raise


def _objects(client: Client, path: str, permission: str, **params: str) -> Iterator[Json]:
    return map(as_object, client.pages(path, params, permission=permission))
