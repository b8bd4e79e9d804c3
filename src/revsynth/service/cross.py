"""From the inputs of `revsynth cross` to its report."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from revsynth.converters.reading import relabelled
from revsynth.crossengine.answers import Answer, Content, read_answer
from revsynth.crossengine.context import read_context
from revsynth.crossengine.planning import planning_report
from revsynth.crossengine.research import research_report
from revsynth.crossengine.review import review_report
from revsynth.crossengine.shapes import Context, PlanningAnswer, ResearchAnswer
from revsynth.model import Run, has_run
from revsynth.reports.cross_text import CrossReport
from revsynth.service.inputs import Input
from revsynth.service.merge import merge
from revsynth.service.project import Project
from revsynth.source.locator import Locator
from revsynth.system.files import read_input
from revsynth.tools.base.output import InputSource
from revsynth.triage.gate import runs_code


@dataclass(frozen=True)
class Comparison:
    # None if no engine said anything, since an empty report would look like agreement.
    report: CrossReport | None
    runs: Sequence[Run]
    exit_code: int


class _ReviewInput(Input):
    @property
    def stem(self) -> str:
        """With its suffix, so that security.json is not taken for the agent "security"."""
        return f"{super().stem}.json" if self.path and self.path.suffix == ".json" else super().stem


def compare(mode: str, inputs: Sequence[Input], project: Project, context_path: Path | None) -> Comparison:
    context = read_context(read_input(context_path), str(context_path)) if context_path else Context()
    if mode == "review":
        return _compare_reviews([_ReviewInput(each.path, each.engine) for each in inputs], project, context)
    if mode == "research":
        facts = [_read(each, ResearchAnswer, project) for each in inputs]
        return _comparison(research_report(facts, context), facts, project)
    plans = [_read(each, PlanningAnswer, project) for each in inputs]
    return _comparison(planning_report(plans, context), plans, project)


def _compare_reviews(inputs: Sequence[Input], project: Project, context: Context) -> Comparison:
    outcome = merge(inputs, project)
    runs, review = outcome.runs, outcome.review
    has_content = review.issues or any(map(has_run, runs))
    report = review_report(review, context, {each.stem for each in inputs}) if has_content else None
    return Comparison(report, runs, outcome.exit_code)


def _read(given: Input, shape: type[Content], project: Project) -> Answer[Content]:
    answer = read_answer(given.read(), InputSource(Locator(project.tree, []), given.stem), shape)
    return Answer(replace(relabelled(answer.run, engine=given.engine), source=given.name), answer.content)


def _comparison(report: CrossReport, answers: list[Answer[Content]], project: Project) -> Comparison:
    runs = tuple(answer.run for answer in answers)
    return Comparison(
        report if any(a.content for a in answers) else None, runs, runs_code(runs, project.config)
    )
