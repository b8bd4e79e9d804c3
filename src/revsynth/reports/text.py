"""`--format text`: the worst issues, grouped by file, for a terminal."""

import os
import textwrap
from collections import Counter
from collections.abc import Iterator

import click

from revsynth.model import WEIGHTS, Issue, Review, Severity, has_run
from revsynth.reports import wording
from revsynth.reports.view import View
from revsynth.reports.wording import one_line
from revsynth.source.tree import is_absolute

COLOURS: dict[Severity, str] = {"critical": "magenta", "high": "red", "medium": "yellow", "low": "cyan"}

_INDENT = " " * 12
_LONGEST_TEXT = 600


def render(review: Review, view: View) -> str:
    listed = review.issues[: view.limit or None]
    by_file: dict[str | None, list[Issue]] = {}
    for issue in listed:
        by_file.setdefault(issue.file, []).append(issue)
    lines = []
    for file, issues in by_file.items():
        lines.append(click.style(one_line(file or "Whole project"), bold=True, underline=True))
        for issue in issues:
            lines += [*_issue_lines(issue, view), ""]
    if rest := review.issues[len(listed) :]:
        more = f"… and {len(rest):,} more ({_by_severity(rest)}). --limit 0 lists them all."
        lines += map(_dim, wrapped(more, view, ""))
    if review.hidden:
        lines.append(_dim(f"Hidden: {wording.hidden_tally(review)}."))
    lines.append(_closing_line(review))
    return finished("\n".join(lines) + "\n", view)


def finished(output: str, view: View) -> str:
    """Styled lines as they may be printed."""
    return wording.inert_in_logs(output if view.colour else click.unstyle(output))


def clickable(issue: Issue, view: View) -> str:
    """`path:line` from the current folder."""
    if not view.path_prefix or issue.file is None or is_absolute(issue.file):
        return one_line(wording.where(issue))
    return one_line(os.path.relpath(view.path_prefix + wording.where(issue)))


def _issue_lines(issue: Issue, view: View) -> Iterator[str]:
    severity = click.style(f"{issue.severity:<8}", fg=COLOURS[issue.severity], bold=True)
    yield f"  {severity}  {clickable(issue, view)}  {_dim(wording.short_id(issue))}"
    if issue.title:
        yield from (click.style(line, bold=True) for line in _wrapped(issue.title, view))
    yield from _wrapped(issue.description, view)
    if issue.lead.code:
        yield (
            _INDENT
            + _dim("│ ")
            + click.style(one_line(issue.lead.code, view.width - len(_INDENT) - 2), fg="blue")
        )
    if advice := issue.advice:
        yield from (click.style(line, fg="green") for line in _wrapped(f"Fix: {advice}", view))
    if dispute := wording.dispute(issue):
        yield from (click.style(line, fg="yellow") for line in _wrapped(f"Disputed: {dispute}", view))
    yield from map(_dim, _wrapped(_provenance(issue), view))


def _provenance(issue: Issue) -> str:
    parts = [wording.reviewer_labels(issue), f"confidence {issue.confidence:.0%}"]
    own_word = (issue.lead.judgement or "").lower()
    if own_word and own_word not in WEIGHTS:
        parts.append(f'rated "{own_word}"')
    if any(fix.exact for fix in issue.fixes):
        parts.append("fixable")
    return " · ".join(parts)


def wrapped(text: str, view: View, indent: str, longest: int | None = None) -> list[str]:
    """Untrusted text as lines. `indent` may hold a bullet, which only the first line gets."""
    line = indent + one_line(text, longest)
    if len(line) <= view.width:
        return [line]
    margin = " " * len(indent)
    return textwrap.wrap(
        line, view.width, subsequent_indent=margin, break_on_hyphens=False, break_long_words=False
    )


def _wrapped(text: str, view: View) -> list[str]:
    return wrapped(text, view, _INDENT, _LONGEST_TEXT)


def _closing_line(review: Review) -> str:
    line = click.style(wording.tally(review), bold=True)
    if review.issues:
        line += _dim(f" ({'shown: ' if review.hidden else ''}{_by_severity(review.issues)})")
    if absent := dict.fromkeys(f"{run.reviewer} {run.status}" for run in review.runs if not has_run(run)):
        line += click.style(f". Incomplete: {one_line(', '.join(absent))}", fg="red")
    return line


def _by_severity(issues: tuple[Issue, ...]) -> str:
    counts = Counter(issue.severity for issue in issues)
    return ", ".join(f"{counts[severity]:,} {severity}" for severity in WEIGHTS if counts[severity])


def _dim(text: str) -> str:
    return click.style(text, dim=True)
