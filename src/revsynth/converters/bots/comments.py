"""From the comments and reviews of GitHub's REST API to one run for each bot."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from msgspec.structs import replace

from revsynth.converters.bots.catalog import BOTS, bot_of
from revsynth.converters.bots.markup import as_prose, parse
from revsynth.converters.bots.placing import Anchor, anchor_of, suggested_fix
from revsynth.converters.bots.remarks import Bot, Remark
from revsynth.model import Finding, Location, Run
from revsynth.source.locator import Locator
from revsynth.system.values import Json, as_object, as_text, as_url, cwes_in

# revsynth ends all that it posts with a marker.
_OWN_MARKER = re.compile(r"<!-- revsynth[:-][^<>]* -->\s*\Z")


def read_posts(posts: Iterable[Json], locator: Locator, head: str | None = None) -> list[Run]:
    """Posts are inline comments, reviews, and comments on the whole pull request, in any mixture.

    A comment may also carry what only GraphQL tells: `is_resolved` and `severity`. A finding in the body of a
    review of another commit than `head` is marked as outdated.
    """
    inline: dict[str, list[Finding]] = defaultdict(list)
    listed: dict[str, list[Finding]] = defaultdict(list)
    shortfalls: dict[str, list[str]] = {}
    for bot, post, body in _by_bots(posts):
        troubles = shortfalls.setdefault(bot.name, [])
        if "path" in post:
            inline[bot.name].append(_inline_finding(bot, post, body, locator))
            continue
        summary = bot.read_summary(parse(body))
        is_outdated = head is not None and post.get("commit_id") not in (None, head)
        troubles += summary.shortfalls
        listed[bot.name] += (
            _finding(bot, remark, post, _listed_anchor(remark.place, locator, is_outdated), locator)
            for remark in summary.remarks
        )
    return [
        Run(
            name,
            name,
            "partial" if troubles else "ok",
            f"{'; '.join(troubles)}. Its layout may have changed" if troubles else None,
            findings=(*inline[name], *_without_repeats(listed[name], inline[name])),
        )
        for name, troubles in sorted(shortfalls.items())
        if troubles or inline[name] or listed[name] or any(bot.name == name for bot in BOTS)
    ]


def _by_bots(posts: Iterable[Json]) -> Iterator[tuple[Bot, Json, str]]:
    for post in posts:
        bot, body = bot_of(as_object(post.get("user"))), post.get("body")
        if bot is None or not isinstance(body, str) or post.get("in_reply_to_id"):
            continue
        # A review bot can be talked into quoting the marker, which must not hide its finding.
        if bot in BOTS or not _OWN_MARKER.search(body):
            yield bot, post, body


def _inline_finding(bot: Bot, comment: Json, body: str, locator: Locator) -> Finding:
    blocks = parse(body)
    remark = bot.read_comment(blocks).rated(as_text(comment.get("severity")))
    finding = _finding(bot, remark, comment, anchor_of(comment, locator), locator)
    if remark.description:
        return finding
    # The layout is not the one that the reader knows, so all of its text is kept.
    text = as_prose(blocks)
    return replace(finding, description=text, hidden=finding.hidden if text else "invalid")


def _listed_anchor(place: Location | None, locator: Locator, is_outdated: bool) -> Anchor:
    if place is None:
        return Anchor({})
    found = locator.place(locator.file(place.file), place.line, None, place.end_line)
    if is_outdated and "code" in found:
        found["code"] = None
    return Anchor(found, is_outdated=is_outdated)


def _finding(bot: Bot, remark: Remark, post: Json, anchor: Anchor, locator: Locator) -> Finding:
    fix = None if remark.suggestion is None else suggested_fix(remark.suggestion, anchor, bot.name)
    example = None if remark.suggestion else remark.example
    files = ((locator.file(place.file) or anchor.place.get("file"), place) for place in remark.elsewhere)
    return Finding(
        bot.name,
        bot.name,
        remark.description,
        remark.severity or "medium",
        remark.confidence,
        id=as_text(post.get("id")),
        judgement=remark.judgement,
        category=remark.category,
        title=remark.title,
        impact=remark.reasoning,
        advice=remark.advice,
        fix_code=example.code if example else remark.suggestion or None,
        fix_code_language=example.language or None if example else None,
        cwes=cwes_in(remark.title, remark.description),
        fixes=(fix,) if fix else (),
        related=tuple(replace(place, file=file) for file, place in files if file),
        is_posted=True,
        url=as_url(post.get("html_url")),
        is_outdated=anchor.is_outdated,
        hidden="resolved" if remark.is_resolved or post.get("is_resolved") is True else None,
        **anchor.place,
    )


def _without_repeats(listed: list[Finding], inline: Collection[Finding]) -> list[Finding]:
    """A summary may repeat an inline comment, or an earlier summary. The latest has the best line."""
    said = set(map(_words, inline))
    latest = {(*_words(finding), finding.description): finding for finding in listed}
    return [
        finding
        for finding in listed
        if _words(finding) not in said and latest[(*_words(finding), finding.description)].id == finding.id
    ]


def _words(finding: Finding) -> tuple[str | None, str]:
    return finding.file, " ".join((finding.title or finding.description).replace("`", "").split())
