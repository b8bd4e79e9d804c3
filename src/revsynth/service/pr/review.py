"""A pull request's review from start to finish: find, gather, examine, propose and publish."""

import threading
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from revsynth.github import pulls
from revsynth.github.client import Client, GitHubError
from revsynth.github.history import History, Thread, own_reviews, own_threads, resolve
from revsynth.github.hosts import endpoints_of, token_for
from revsynth.github.pulls import Address, PullRequest
from revsynth.model import Review
from revsynth.pull_request.checkout import Access, Checkout, checked_out
from revsynth.pull_request.curation import Curation
from revsynth.pull_request.decisions import without_said
from revsynth.pull_request.draft import Draft
from revsynth.pull_request.follow_up import FollowUp, follow_up
from revsynth.pull_request.modes import is_reviewed, plan
from revsynth.pull_request.posting import one_at_a_time, post_once
from revsynth.reviewers.parallel import Progress
from revsynth.service.pr.examination import Choices, Examination, examine
from revsynth.source.diff import Change
from revsynth.source.tree import find_root
from revsynth.system.git import Git

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Gathered:
    """What GitHub says of a pull request, and the means to ask it more."""

    client: Client
    access: Access
    local: Git
    address: Address
    pull: PullRequest
    patches: Change
    history: History

    @property
    def is_reviewed(self) -> bool:
        return is_reviewed(self.history, self.pull.head.sha)


@dataclass(frozen=True)
class Proposal:
    """A review that is ready to be read and posted."""

    checkout: Checkout
    examination: Examination
    draft: Draft
    earlier: FollowUp
    # Without what earlier reviews have said.
    curation: Curation

    def keeping(self, numbers: Collection[int]) -> Curation:
        """Comments count from 1, as in the preview."""
        comments = tuple(each for number, each in enumerate(self.curation.comments, 1) if number in numbers)
        return replace(self.curation, comments=comments)


@dataclass(frozen=True)
class Published:
    # None if nothing was left to say.
    url: str | None
    # GitHub refused the inline comments, and they went in the body.
    was_moved: bool = False
    resolved: int = 0
    # Why fixed threads stay open, if they do.
    trouble: str | None = None


@contextmanager
def gathered(reference: str | None, repo: str | None, notify: Callable[[str], None]) -> Iterator[Gathered]:
    local = Git(find_root(Path.cwd()))
    repository, number = pulls.parse_reference(reference, repo, local)
    endpoints = endpoints_of(repository.host)
    access = Access(endpoints.host, token_for(endpoints))
    with Client(endpoints, access.token, notify=notify) as client:
        address = Address(repository, number or pulls.number_for_branch(client, repository, local))
        pull = _started(pulls.fetch_pull, client, address)
        patches = _started(pulls.fetch_patches, client, address)
        history = _started(_history, client, address)
        yield Gathered(client, access, local, address, pull(), patches(), history())


@contextmanager
def proposed(facts: Gathered, choices: Choices, on_progress: Progress) -> Iterator[Proposal]:
    """The checkout lasts as long as the block."""
    on_progress(f"fetching {facts.address}")
    with checked_out(facts.pull, facts.address.repository, facts.local, facts.access) as checkout:
        extent = plan(facts.history, checkout, full=choices.full)
        exam = examine(
            facts.pull, checkout, extent.since, facts.history, choices, facts.local.root, on_progress
        )
        tree = exam.project.tree
        draft = Draft(tree, facts.patches, checkout.head, extent, exam.review.runs, exam.notes)
        earlier = follow_up(facts.history, exam.review, checkout, tree)
        said = earlier.said if choices.full else earlier.said | _already_heard(exam.review, facts)
        yield Proposal(checkout, exam, draft, earlier, without_said(exam.curation, said))


def is_news(proposal: Proposal, history: History, fixed: int) -> bool:
    """Whether it tells the author something. A first review does even if it is clean."""
    draft = proposal.draft
    before = history.of_commit(draft.commit)
    # A failure is told once for each commit, and so is its end.
    has_other_outcome = bool(draft.failed) != bool(before and before[-1].failed)
    return bool(proposal.curation.comments or fixed or not history.reviews or has_other_outcome)


def publish(facts: Gathered, proposal: Proposal, kept: Collection[int]) -> Published:
    """`kept` are the numbers of the comments that the user approved."""
    client, address, draft = facts.client, facts.address, proposal.draft
    with one_at_a_time(address):
        # Reviewing and reading the preview take minutes, in which others post and resolve.
        history = _history(client, address)
        if len(history.of_commit(draft.commit)) > len(facts.history.of_commit(draft.commit)):
            return Published(None)
        now = follow_up(history, proposal.examination.review, proposal.checkout, draft.tree)
        curation = without_said(proposal.keeping(kept), now.said)
        fixed = [thread for thread in now.fixed if thread in proposal.earlier.fixed]
        resolved, trouble = _resolve_all(client, fixed)
        if not is_news(proposal, history, len(resolved)):
            return Published(None, trouble=trouble)
        still_open = now.still_open + len(now.fixed) - len(resolved)
        url, was_moved = post_once(
            client,
            address,
            draft.nonce,
            draft.payload(curation, resolved, still_open),
            lambda: draft.payload(curation, resolved, still_open, most_inline=0),
        )
    return Published(url or facts.pull.html_url, was_moved, len(resolved), trouble)


def _already_heard(review: Review, facts: Gathered) -> set[str]:
    """A commit is only reviewed again for the reviewers that failed on it; the others have had their say."""
    before = facts.history.of_commit(facts.pull.head.sha)
    return {
        issue.fingerprint
        for issue in review.issues
        if before
        and not any((member.reviewer, member.engine) in before[-1].failed for member in issue.members)
    }


def _history(client: Client, address: Address) -> History:
    reviews, threads = _started(own_reviews, client, address), _started(own_threads, client, address)
    return History(reviews(), threads())


def _resolve_all(client: Client, threads: list[Thread]) -> tuple[list[str], str | None]:
    """A token that may comment but not resolve still posts its review."""
    resolved = []
    try:
        for thread in threads:
            resolve(client, thread)
            resolved.append(thread.id)
    except GitHubError as error:
        return resolved, str(error)
    return resolved, None


def _started(
    ask: Callable[[Client, Address], _Result], client: Client, address: Address
) -> Callable[[], _Result]:
    """Returns a way to wait for the answer. As a daemon, the thread cannot hold up Ctrl-C."""
    future: Future[_Result] = Future()

    def work() -> None:
        try:
            future.set_result(ask(client, address))
        except Exception as error:
            future.set_exception(error)

    def result() -> _Result:
        while not future.done():  # A signal that lands on another thread is only handled once this one wakes.
            wait([future], timeout=0.2)
        return future.result()

    threading.Thread(target=work, daemon=True).start()
    return result
