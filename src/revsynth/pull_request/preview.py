"""A review as the person about to post it reads it in a terminal."""

import html
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import click

from revsynth.pull_request import comment_parts as parts
from revsynth.pull_request.curation import Comment, Discard
from revsynth.reports.text import COLOURS, finished
from revsynth.reports.view import View
from revsynth.reports.wording import count, one_line, printable, where

_FENCE = re.compile(r"`{3,}")
# A code span, which is literal, or something that Markdown shows otherwise than it is written.
_ESCAPED = re.compile(r"`[^`]+`|\\(?P<mark>\W|_)|(?P<entity>&(?:amp|lt|gt);)")
_MOST_DISCARDS = 20


def preview(
    facts: Mapping[str, str],
    comments: Sequence[tuple[Comment, str, bool]],
    discards: Sequence[Discard],
    view: View,
) -> str:
    """Each comment comes with its Markdown, and whether it is posted inline."""
    width = max(map(len, facts))
    lines = [f"{_bold(label.ljust(width))}  {one_line(fact)}" for label, fact in facts.items()]
    lines += _overview([comment for comment, _, _ in comments])
    lines += _discards(discards, view)
    for number, (comment, text, is_inline) in enumerate(comments, 1):
        issue = comment.lead
        title = f"━━ {number}. {one_line(where(issue))} "
        lines += [
            "",
            _bold(title.ljust(view.width, "━")),
            click.style(parts.grade(issue), fg=COLOURS[issue.severity], bold=True)
            + f" · confidence {issue.confidence:.0%} · {'inline' if is_inline else 'in the summary'}",
            "",
            *_readable(text, view.width),
        ]
    return finished("\n".join(lines) + "\n", view)


def _overview(comments: Sequence[Comment]) -> Iterator[str]:
    if not comments:
        return
    yield from ("", _bold("By severity"))
    for grade, number in parts.by_grade(comments).items():
        yield f"  {number:>3}  {parts.EMOJI[grade]} {grade}"
    yield from ("", _bold("By file"))
    for file, number in Counter(comment.lead.file for comment in comments).most_common():
        yield f"  {number:>3}  {one_line(file or '(project)')}"


def _discards(discards: Sequence[Discard], view: View) -> Iterator[str]:
    if not discards:
        return
    yield from ("", _bold(f"Left out: {count(len(discards), 'issue')}"))
    for discard in sorted(discards, key=lambda each: each.issue.hidden is not None)[:_MOST_DISCARDS]:
        yield "  " + one_line(f"{where(discard.issue)}  {parts.headline(discard.issue)}", view.width - 2)
        yield click.style("    " + one_line(parts.why(discard), view.width - 4), dim=True)
    if len(discards) > _MOST_DISCARDS:
        yield f"  … and {len(discards) - _MOST_DISCARDS:,} more; --artifacts DIR keeps the whole list"


def _readable(markdown: str, width: int) -> Iterator[str]:
    fence = None
    for line in printable(markdown).split("\n"):
        mark = _FENCE.match(line)
        if mark and (fence is None or line == fence):
            fence = None if fence else mark[0]
            yield click.style(line, dim=True)
        elif fence:
            yield click.style(line, fg="blue")
        else:
            plain = _ESCAPED.sub(_as_shown, line.removesuffix("<br>"))
            yield from textwrap.wrap(plain, width, break_on_hyphens=False, break_long_words=False) or [""]


def _as_shown(match: re.Match[str]) -> str:
    return match["mark"] or (html.unescape(match[0]) if match["entity"] else match[0])


def _bold(text: str) -> str:
    return click.style(text, bold=True)
