"""Compare a review with the earlier ones: what has been said already, and which threads are fixed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b

from msgspec.structs import replace

from revsynth.github.history import History, Thread
from revsynth.github.markers import Passage
from revsynth.identity.memory import Memo, Memory
from revsynth.matching.similarity import THRESHOLD, profile_of, similarity
from revsynth.model import Issue, Review
from revsynth.pull_request.checkout import Checkout
from revsynth.source.diff import Change, FileChange, parse_diff
from revsynth.source.tree import SourceTree

# How many lines from its old place an issue is looked for: when git can follow the line, and when it cannot.
_NEAR, _NEAR_A_GUESS = 5, 20
_LONGEST_PASSAGE = 60


@dataclass(frozen=True)
class FollowUp:
    # Fingerprints of the issues that an earlier review raised.
    said: frozenset[str]
    fixed: tuple[Thread, ...]
    still_open: int


def passage_at(lines: Sequence[str], first: int, last: int) -> Passage:
    length = min(last - first + 1, _LONGEST_PASSAGE)
    digest = _digest(lines[first - 1 : first - 1 + length])
    return Passage(first, length, digest, _copies(lines, length, digest))


def follow_up(history: History, review: Review, checkout: Checkout, tree: SourceTree) -> FollowUp:
    @cache
    def change_since(commit: str) -> Change | None:
        return parse_diff(checkout.git.diff(commit, checkout.head)) if checkout.git.commit(commit) else None

    @cache
    def renames(commit: str) -> dict[str | None, str]:
        change = change_since(commit) or change_since(checkout.fork_point) or {}
        return {each.old_path: path for path, each in change.items() if each.old_path not in (None, path)}

    def moved(memos: Iterable[Memo], commit: str) -> Iterator[Memo]:
        for memo in memos:
            is_gone = memo.file is not None and not tree.has(memo.file)
            yield replace(memo, file=renames(commit).get(memo.file, memo.file)) if is_gone else memo

    closed_by_us = {thread for each in history.reviews for thread in each.marker.resolved}
    # What was resolved as fixed is news if it comes back. What a person resolved never is.
    threads = [thread for thread in history.threads if not (thread.is_resolved and thread.id in closed_by_us)]
    remembered: list[tuple[Thread | None, Memo]] = [
        (thread, memo)
        for thread in threads
        for memo in moved(thread.marker.memos + thread.marker.elsewhere, thread.marker.commit)
    ]
    remembered += [
        (None, memo) for each in history.reviews for memo in moved(each.marker.memos, each.marker.commit)
    ]
    issues = (*review.issues, *review.hidden)
    found = Memory(tree.lines).recognise(issues, [memo for _, memo in remembered])
    raised_again = {thread.id for number in found.values() if (thread := remembered[number][0])}
    said, by_file = set(found), defaultdict(list)
    for issue in issues:
        by_file[issue.file].append(issue)

    ran = {(run.reviewer, run.engine) for run in review.runs if run.status == "ok"}
    ran -= {(run.reviewer, run.engine) for run in review.runs if run.status != "ok"}
    fixed = []
    for thread in threads:
        marker, memos = thread.marker, list(moved(thread.marker.memos, thread.marker.commit))
        file, passage = memos[0].file or "", marker.passage
        if _copies(tree.lines(file), passage.length, passage.digest) >= passage.copies:
            continue
        nearby = _near(by_file[file], passage, change_since(marker.commit))
        survivors = _survivors(memos, [issue for issue in nearby if issue.fingerprint not in said])
        said |= survivors
        # A thread that we resolved is only open if a person reopened it.
        is_ours_to_close = not thread.is_resolved and thread.id not in closed_by_us
        is_gone = not survivors and thread.id not in raised_again and ran.issuperset(marker.raised_by)
        if is_ours_to_close and is_gone:
            fixed.append(thread)
    return FollowUp(frozenset(said), tuple(fixed), sum(not each.is_resolved for each in threads) - len(fixed))


def _near(issues: list[Issue], passage: Passage, change: Change | None) -> list[Issue]:
    if not issues:
        return []
    reach = _NEAR_A_GUESS if change is None else _NEAR
    line = _line_now(passage.line, (change or {}).get(issues[0].file or ""))
    return [i for i in issues if i.line and line - reach <= i.line < line + passage.length + reach]


def _line_now(line: int, change: FileChange | None) -> int:
    shift = 0
    for hunk in change.hunks if change else ():
        old = hunk.old_start
        for number, text in hunk.numbered():
            if not text.startswith("+"):
                if old >= line:
                    return number - (old - line)
                old += 1
        shift = hunk.start + hunk.count - old
    return line + shift


def _survivors(memos: list[Memo], issues: list[Issue]) -> set[str]:
    """The issues that outlived an edit of their code, by which they would otherwise be known."""
    found: set[str] = set()
    for memo in memos:
        alike = (i.fingerprint for i in issues if i.fingerprint not in found and _says_the_same(i, memo))
        found.update(filter(None, [next(alike, None)]))
    return found


def _says_the_same(issue: Issue, memo: Memo) -> bool:
    has_same_topic = bool(issue.topic) and issue.topic == memo.topic
    if issue.anchor.tool and not memo.by_model:
        ours, theirs = (re.sub(r"[\d\s]", "", text) for text in (issue.description, memo.description))
        return has_same_topic and ours.startswith(theirs)
    return (
        has_same_topic or similarity(profile_of(issue.description), profile_of(memo.description)) >= THRESHOLD
    )


def _copies(lines: Sequence[str], length: int, digest: str) -> int:
    return sum(_digest(lines[start : start + length]) == digest for start in range(len(lines)))


def _digest(lines: Sequence[str]) -> str:
    return blake2b("\n".join(lines).encode(), digest_size=6).hexdigest()
