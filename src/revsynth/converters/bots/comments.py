"""From the comments and reviews of GitHub's REST API to one run for each bot."""

import re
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
    by_bot: dict[str, tuple[Bot, list[Json]]] = {}
    for bot, post in _by_bots(posts):
        by_bot.setdefault(bot.name, (bot, []))[1].append(post)
    runs = ((bot, _run(bot, own, locator, head)) for _, (bot, own) in sorted(by_bot.items()))
    # Any other bot is a reviewer only if it has a finding.
    return [run for bot, run in runs if run.findings or bot in BOTS]


def _run(bot: Bot, posts: list[Json], locator: Locator, head: str | None) -> Run:
    inline = [_inline_finding(bot, post, locator) for post in posts if "path" in post]
    summaries = sorted((post for post in posts if "path" not in post and post["body"]), key=_time_of)
    listed: list[Finding] = []
    troubles: list[str] = []
    for post in summaries:
        summary = bot.read_summary(parse(post["body"]))
        is_outdated = head is not None and post.get("commit_id") not in (None, head)
        troubles += (f"{each}, so its layout may have changed" for each in summary.shortfalls)
        listed += (
            _finding(bot, remark, post, _listed_anchor(remark.place, locator, is_outdated), locator)
            for remark in summary.remarks
        )
    if bot.refusal and summaries and (refusal := bot.refusal.search(summaries[-1]["body"])):
        troubles.append(f"it did not review the latest change: {refusal[0].strip('> ').strip()}")
    findings = (*inline, *_without_repeats(listed, inline))
    return Run(
        bot.name, bot.name, "partial" if troubles else "ok", "; ".join(troubles) or None, findings=findings
    )


def _time_of(post: Json) -> str:
    return as_text(post.get("updated_at") or post.get("submitted_at")) or ""


def _by_bots(posts: Iterable[Json]) -> Iterator[tuple[Bot, Json]]:
    for post in posts:
        bot, body = bot_of(as_object(post.get("user"))), post.get("body")
        if bot is None or not isinstance(body, str) or post.get("in_reply_to_id"):
            continue
        # A review bot can be talked into quoting the marker, which must not hide its finding.
        if bot in BOTS or not _OWN_MARKER.search(body):
            yield bot, post


def _inline_finding(bot: Bot, comment: Json, locator: Locator) -> Finding:
    blocks = parse(comment["body"])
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
