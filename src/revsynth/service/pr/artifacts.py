"""Keep each phase's outcome in a folder, for whoever wonders why a review came out as it did."""

import re
from pathlib import Path

from msgspec.structs import replace

from revsynth.pull_request.curated_report import report_of
from revsynth.reports.json_report import to_json
from revsynth.service.pr.review import Gathered, Proposal
from revsynth.system.files import write_atomically

_FORMATTED = ("file", "line_start", "line_end", "severity", "confidence", "category", "title", "is_merged")


def write_artifacts(folder: Path, facts: Gathered, proposal: Proposal) -> None:
    exam, draft = proposal.examination, proposal.draft
    report = report_of(proposal.curation, exam.outcome.review)
    mask = exam.outcome.secrets.mask
    pull = replace(facts.pull, title=mask(facts.pull.title), body=facts.pull.body and mask(facts.pull.body))
    history = {
        "mode": draft.plan.mode,
        "since": draft.plan.since,
        "reviewed_commits": [each.marker.commit for each in facts.history.reviews],
        "fixed_threads": [thread.id for thread in proposal.earlier.fixed],
        "open_threads": proposal.earlier.still_open,
    }
    contents: dict[str, object] = {
        "shared_context": {"pr_metadata": pull, **exam.context.as_json(), "review_history": history},
        "curated": report,
        "sorted_findings": report["final_findings"],
        "discarded_findings": report["discarded_findings"],
        "formatted_findings": [
            {key: final.get(key) for key in _FORMATTED} | {"body": each.text, "is_inline": bool(each.lines)}
            for final, each in zip(
                report["final_findings"], draft.lay_out(proposal.curation.comments), strict=True
            )
        ],
    }
    reviewers = [run.reviewer for run in exam.outcome.runs]
    for run in exam.outcome.runs:
        name = run.reviewer if reviewers.count(run.reviewer) == 1 else f"{run.reviewer}.{run.engine}"
        contents[re.sub(r"[^\w.-]", "-", name) + "_output"] = {
            "agent": run.reviewer,
            "engine": run.engine,
            "findings": run.findings,
            "metadata": {"status": run.status, "error" if run.status == "failed" else "reason": run.reason},
        }
    for name, content in contents.items():
        write_atomically(folder / f"{name}.json", to_json(content).encode())
