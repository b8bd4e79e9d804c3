"""Show a proposed review, ask about it, and say what became of it."""

import dataclasses
import re
import sys
from collections.abc import Mapping
from typing import Any

import click

from revsynth.cli.console import progress, say, wants_colour, write
from revsynth.cli.reporting import tell_troubles, terminal_view
from revsynth.errors import RevsynthError
from revsynth.github.client import PermissionDeniedError
from revsynth.model import Review, has_run
from revsynth.reports import comment_parts as parts
from revsynth.reports.formats import View, render
from revsynth.reports.json_report import to_json
from revsynth.reports.preview import preview
from revsynth.reports.wording import count, name_of, one_line, where
from revsynth.triage.curate import Curation
from revsynth.triage.gate import PASSED, exit_code, nobody_ran
from revsynth.workflows.pull_request.review import Gathered, Proposal, is_news, publish


def conclude(facts: Gathered, proposal: Proposal, options: Mapping[str, Any]) -> int:
    """Returns the exit code."""
    exam, earlier = proposal.examination, proposal.earlier
    allow_failures = options["allow_failures"] or exam.project.config.allow_failures
    tell_troubles(exam.runs, allow_failures=allow_failures)
    if exam.curator_error:
        say(f"curator: {one_line(exam.curator_error, 500)}", level="warning")
    for note in exam.notes:
        say(note, level="warning")
    if not exam.runs:
        say(f"Nothing to review: no reviewer takes any file in {proposal.draft.plan.extent}.")
        return PASSED
    if nobody_ran(exam.review.runs):
        raise RevsynthError("no reviewer ran, so there is no review")
    if not any(map(has_run, exam.review.runs)):
        say("Nothing was posted, since no reviewer ran.")
        return PASSED
    view = terminal_view(exam.project, exam.target.change)
    if not is_news(proposal, facts.history, len(earlier.fixed)):
        still_open = f"; {count(earlier.still_open, 'thread')} still open" if earlier.still_open else ""
        say(f"Nothing new to say on {facts.address}{still_open}.")
    elif options["dry_run"]:
        for_stderr = dataclasses.replace(view, colour=wants_colour(sys.stderr))
        click.echo(_preview(facts, proposal, for_stderr), err=True, nl=False, color=for_stderr.colour)
        fixed = [thread.id for thread in earlier.fixed]
        write(to_json(proposal.draft.payload(proposal.curation, fixed, earlier.still_open)))
    else:
        write(_preview(facts, proposal, view), for_people=True)
        if approved := proposal.curation if options["yes"] else _ask(proposal.curation, str(facts.address)):
            _post(facts, proposal, approved, view if options["annotate"] else None)
    return exit_code(exam.review, dataclasses.replace(exam.project.config, allow_failures=allow_failures))


def _preview(facts: Gathered, proposal: Proposal, view: View) -> str:
    draft, earlier, pull = proposal.draft, proposal.earlier, facts.pull
    state = "" if pull.state == "open" else f" ({pull.state})"
    lines = {
        "Pull request": f"{facts.address}{state}: {pull.title}",
        "Mode": f"{draft.plan.mode}, at {draft.commit[:7]}: {draft.plan.extent}",
        "Reviewers": ", ".join(
            name_of(run) + ("" if run.status == "ok" else f" [{run.status}]") for run in draft.runs
        ),
        "Comments": f"{len(proposal.curation.comments):,}",
    }
    if earlier.fixed or earlier.still_open:
        lines["Threads"] = f"{len(earlier.fixed)} fixed and to be resolved, {earlier.still_open} still open"
    layout = [
        (each.comment, each.text, bool(each.lines)) for each in draft.lay_out(proposal.curation.comments)
    ]
    return preview(lines, layout, proposal.curation.discards, view)


def _ask(curation: Curation, address: str) -> Curation | None:
    """What the user wants posted. Comments keep the numbers that the preview gave them."""
    if not sys.stdin.isatty():
        say("\nNothing was posted, since there is no terminal to ask on. --yes posts without asking.")
        return None
    kept = dict(enumerate(curation.comments, 1))
    while True:
        ways = "y, n, or numbers to drop" if kept else "y or n"
        question = f"\nPost a review with {count(len(kept), 'comment')} to {address}? [{ways}] "
        click.echo(question, err=True, nl=False)
        answer = (sys.stdin.readline() or "n").strip().lower()
        numbers = [int(number) for number in re.findall(r"\d{1,9}", answer)]
        if answer in ("y", "yes"):
            return dataclasses.replace(curation, comments=tuple(kept.values()))
        if answer in ("n", "no", "q"):
            say("Nothing was posted.")
            return None
        if not re.fullmatch(r"(d(rop)?)?[\d\s,]+", answer) or not numbers or not kept.keys() >= set(numbers):
            say("Answer y to post, n to stop, or the numbers of comments to drop, such as: 2 5")
            continue
        for number in dict.fromkeys(numbers):
            comment = kept.pop(number)
            say(one_line(f"Dropped {number}. {where(comment.lead)} {parts.title(comment)}", 100))


def _post(facts: Gathered, proposal: Proposal, approved: Curation, annotation_view: View | None) -> None:
    try:
        with progress("posting"):
            published = publish(facts, proposal, approved)
    except PermissionDeniedError as error:
        if annotation_view is None:
            raise
        say(f"{error}. The comments follow as annotations.", level="warning")
        issues = tuple(
            issue for comment in approved.comments for issue in (*comment.issues, *comment.elsewhere)
        )
        write(render(Review(proposal.draft.runs, issues, ()), "github", annotation_view))
        return
    if published.trouble:
        say(f"fixed threads stay open: {published.trouble}", level="warning")
    if published.url is None:
        say(f"\nNothing was posted: {facts.address} has a review that says all this by now.")
        return
    if published.was_moved:
        say("GitHub refused an inline comment, so they are all in the review's body", level="warning")
    resolved = f" and resolved {count(published.resolved, 'thread')}" if published.resolved else ""
    say(f"\nPosted the review{resolved}: {published.url}")
