"""A pull request's review from start to finish: find, gather, examine, propose and publish."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from revsynth.github import pulls
from revsynth.github.client import Client, GitHubError
from revsynth.github.history import History, Thread, own_reviews, own_threads, resolve
from revsynth.github.pulls import Address, PullRequest
from revsynth.model import Review
from revsynth.pull_request.checkout import Checkout, checked_out
from revsynth.pull_request.curation import Curation
from revsynth.pull_request.decisions import without_said
from revsynth.pull_request.draft import Draft
from revsynth.pull_request.follow_up import FollowUp, follow_up
from revsynth.pull_request.modes import is_reviewed, plan
from revsynth.pull_request.posting import one_at_a_time, post_once
from revsynth.reviewers.parallel import Progress
from revsynth.service.pr.already_raised import raised_by_bots
from revsynth.service.pr.connection import Connection, connected
from revsynth.service.pr.examination import Choices, Examination, examine
from revsynth.service.pr.sources import Fetched, fetch_posts
from revsynth.service.silencing import added_silencers
from revsynth.source.diff import Change
from revsynth.system.values import Json


@dataclass(frozen=True)
class Gathered:
    """What GitHub says of a pull request, and the means to ask it more."""

    connection: Connection
    pull: PullRequest
    patches: Change
    history: History
    # This holds what others have posted, among them the review bots.
    posts: Fetched[Json]

    @property
    def address(self) -> Address:
        return self.connection.address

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
    # This leaves out what earlier reviews and bots have said.
    curation: Curation

    def keeping(self, numbers: Collection[int]) -> Curation:
        """Comments count from 1, as in the preview."""
        comments = tuple(each for number, each in enumerate(self.curation.comments, 1) if number in numbers)
        return replace(self.curation, comments=comments)


@dataclass(frozen=True)
class Published:
    # This is None if nothing was left to say.
    url: str | None
    # GitHub refused the inline comments, and they went in the body.
    was_moved: bool = False
    resolved: int = 0
    # This says why fixed threads stay open, if they do.
    trouble: str | None = None


@contextmanager
def gathered(reference: str | None, repo: str | None, notify: Callable[[str], None]) -> Iterator[Gathered]:
    with connected(Path.cwd(), reference, repo, notify) as connection:
        pull, patches = connection.ask(pulls.fetch_pull), connection.ask(pulls.fetch_patches)
        posts, history = fetch_posts(connection), _history(connection)
        yield Gathered(connection, pull(), patches(), history(), posts())


@contextmanager
def proposed(facts: Gathered, choices: Choices, on_progress: Progress) -> Iterator[Proposal]:
    """The checkout lasts as long as the block."""
    on_progress(f"fetching {facts.address}")
    local, access = facts.connection.local, facts.connection.access
    with checked_out(facts.pull, facts.address.repository, local, access) as checkout:
        extent = plan(facts.history, checkout, full=choices.full)
        exam = examine(facts.pull, checkout, extent.since, facts.history, choices, local.root, on_progress)
        outcome, tree = exam.outcome, exam.outcome.project.tree
        silencers = tuple(
            structs.replace(each, text=outcome.secrets.mask(each.text))
            for each in added_silencers(outcome.project, exam.target)
        )
        draft = Draft(
            tree,
            outcome.shown_tree,
            facts.patches,
            checkout.head,
            extent,
            outcome.review.runs,
            exam.notes,
            silencers,
        )
        earlier = follow_up(facts.history, outcome.review, checkout, tree)
        said = earlier.said if choices.full else earlier.said | _already_heard(outcome.review, facts)
        bots = raised_by_bots(outcome.review, facts.posts.items, outcome.project, checkout.head)
        yield Proposal(checkout, exam, draft, earlier, without_said(exam.curation, said, bots))


def is_news(proposal: Proposal, history: History, fixed: int) -> bool:
    """Whether it tells the author something. A first review does even if it is clean."""
    draft = proposal.draft
    before = history.of_commit(draft.commit)
    # A failure is told once for each commit, and so is its end.
    has_other_outcome = bool(draft.failed) != bool(before and before[-1].failed)
    silences_more = draft.silencing not in ("", *(each.marker.silencing for each in history.reviews))
    return bool(
        proposal.curation.comments or fixed or not history.reviews or has_other_outcome or silences_more
    )


def publish(facts: Gathered, proposal: Proposal, kept: Collection[int]) -> Published:
    """`kept` are the numbers of the comments that the user approved."""
    client, address, draft = facts.connection.client, facts.address, proposal.draft
    with one_at_a_time(address):
        # Reviewing and reading the preview take minutes, in which others post and resolve.
        history = _history(facts.connection)()
        if len(history.of_commit(draft.commit)) > len(facts.history.of_commit(draft.commit)):
            return Published(None)
        now = follow_up(history, proposal.examination.outcome.review, proposal.checkout, draft.tree)
        curation = without_said(proposal.keeping(kept), now.said)
        fixed = [thread for thread in now.fixed if thread in proposal.earlier.fixed]
        resolved, trouble = _resolve_all(client, fixed)
        if not is_news(proposal, history, len(resolved)):
            return Published(None, trouble=trouble)
        still_open = now.still_open + len(now.fixed) - len(resolved)
        if trouble:
            draft = replace(draft, notes=(*draft.notes, _left_open(len(fixed) - len(resolved))))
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


def _history(connection: Connection) -> Callable[[], History]:
    reviews, threads = connection.ask(own_reviews), connection.ask(own_threads)
    return lambda: History(reviews(), threads())


def _left_open(threads: int) -> str:
    return (
        f"The open threads include {threads:,} whose issue is fixed. "
        "GitHub did not let this token resolve them, which takes the permission `contents: write`."
    )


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
