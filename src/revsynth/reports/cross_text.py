"""The cross-engine reports, for a terminal."""

from collections.abc import Iterator

import click

from revsynth.crossengine.planning import Approach, PlanningReport
from revsynth.crossengine.research import FactRow, FactStatus, ResearchReport
from revsynth.crossengine.review import ReviewReport
from revsynth.model import Classification
from revsynth.reports.text import COLOURS, finished, wrapped
from revsynth.reports.view import View
from revsynth.reports.wording import count, one_line

CrossReport = ReviewReport | ResearchReport | PlanningReport

_CLASSIFICATION_COLOURS: dict[Classification, str] = {
    "AGREE": "green",
    "CHALLENGE": "yellow",
    "COMPLEMENT": "cyan",
}
_SECTIONS: dict[FactStatus, str] = {
    "disputed": "Disputed",
    "confirmed": "Confirmed",
    "hypothesis": "Hypotheses",
}


def render(report: CrossReport, view: View) -> str:
    lines = [click.style(one_line(report["topic"]), bold=True), ""] if report["topic"] else []
    if report["mode"] == "review":
        lines += _review(report, view)
    elif report["mode"] == "research":
        lines += _research(report, view)
    else:
        lines += _planning(report, view)
    if failed := [run["engine"] for run in report["runs"] if run["status"] == "failed"]:
        lines.append(
            click.style(f"Incomplete: {one_line(', '.join(dict.fromkeys(failed)))} failed", fg="red")
        )
    return finished("\n".join(lines) + "\n", view)


def _review(report: ReviewReport, view: View) -> Iterator[str]:
    for row in report["findings"]:
        place = one_line(":".join(str(part) for part in (row["file"] or "(project)", row["line"]) if part))
        severity = click.style(f"{row['severity']:<8}", fg=COLOURS[row["severity"]], bold=True)
        yield f"{_label(row['classification'])}  {severity}  {place}"
        yield _wrapped(row["issue"], view)
        if row["recommendation"]:
            yield click.style(_wrapped(f"Fix: {row['recommendation']}", view), fg="green")
        yield _dim(f"{', '.join(row['engines'])} · confidence {row['confidence']}%", view) + "\n"
    yield from _listed("Missing tests", report["missingTests"], view)
    summary = report["summary"]
    parts = [f"{summary['crossValidated']} agreed", f"{summary['challengedSeverity']} disputed"]
    parts += [f"{number} only from {one_line(engine)}" for engine, number in summary["onlyByEngine"].items()]
    hidden = f"; {summary['hiddenFindings']} hidden" if summary["hiddenFindings"] else ""
    yield click.style(f"{count(summary['totalFindings'], 'finding')}: {', '.join(parts)}{hidden}", bold=True)


def _research(report: ResearchReport, view: View) -> Iterator[str]:
    for status, title in _SECTIONS.items():
        if rows := [row for row in report["findings"] if row["status"] == status]:
            yield _title(title)
            for row in rows:
                yield from _fact(row, view)
            yield ""
    noted = [f"{each['engine']}: {each['text']}" for each in report["contradictions"]]
    yield from _listed("Contradictions that the engines met", noted, view)
    summary = report["summary"]
    parts = (
        f"{summary['confirmed']} confirmed, {summary['hypotheses']} unsourced, {summary['disputed']} disputed"
    )
    yield click.style(f"{count(summary['totalFacts'], 'fact')}: {parts}", bold=True)


def _fact(row: FactRow, view: View) -> Iterator[str]:
    yield _wrapped(row["fact"], view, "  - ")
    if row["contradiction"]:
        yield click.style(_wrapped(row["contradiction"], view), fg="yellow")
    sources = (f"{source['engine']} ({source.get('url', 'no source')})" for source in row["sources"])
    yield _dim(f"{row['confidence']} confidence · {', '.join(sources)}", view)


def _planning(report: PlanningReport, view: View) -> Iterator[str]:
    for approach in report["approaches"]:
        yield from _approach(approach, view)
    advice = report["recommendation"]
    index = advice["approachIndex"]
    verdict = "No recommendation" if index is None else f"Recommended: approach {index}"
    yield click.style(verdict, bold=True) + (
        f" ({advice['confidence']} confidence, agreement: {report['summary']['agreement']})"
    )
    yield from (_wrapped(line, view, "  - ") for line in (advice["dissent"] or advice["reason"]).splitlines())


def _approach(approach: Approach, view: View) -> Iterator[str]:
    merged = approach["merged"]
    name = one_line(f"{approach['index']}. {approach['name']}")
    yield f"{_label(merged['classification'])}  {click.style(name, bold=True)}"
    votes = ", ".join(
        f"{e}: {each['feasibility'] or 'not given'}" for e, each in approach["evaluations"].items()
    )
    yield _dim(
        f"feasibility {merged['feasibility']} ({votes})" if merged["feasibility"] else "not rated", view
    )
    yield from (_wrapped(strength, view, "  + ") for strength in merged["strengths"])
    yield from (_wrapped(risk, view, "  - ") for risk in merged["risks"])
    yield ""


def _listed(title: str, items: list[str], view: View) -> list[str]:
    return [_title(title), *(_wrapped(item, view, "  - ") for item in items), ""] if items else []


def _label(classification: Classification) -> str:
    return click.style(f"{classification:<10}", fg=_CLASSIFICATION_COLOURS[classification], bold=True)


def _title(text: str) -> str:
    return click.style(text, bold=True, underline=True)


def _dim(text: str, view: View) -> str:
    return click.style(_wrapped(text, view), dim=True)


def _wrapped(text: str, view: View, bullet: str = "    ") -> str:
    return "\n".join(wrapped(text, view, bullet))
