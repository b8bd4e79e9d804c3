"""One specialist's review on one engine. Only the parts of the change that it has not seen are asked about."""

import dataclasses
from collections.abc import Sequence

from revsynth.converters.reading import read_output, relabelled
from revsynth.converters.source import Source, failed
from revsynth.errors import RevsynthError
from revsynth.locator import Locator
from revsynth.model import Finding, Run
from revsynth.reviewers.context import Context
from revsynth.reviewers.engines import Engine
from revsynth.reviewers.outcome import folded, judged
from revsynth.reviewers.prompt import ANSWER_SCHEMA, Section, brief_for
from revsynth.reviewers.site import Site
from revsynth.reviewers.specialists import Specialist
from revsynth.store.cache import Cache
from revsynth.tree import SourceTree


def blank_run(specialist: Specialist, engine: Engine) -> Run:
    return Run(specialist.name, engine.name.lower(), optional=engine.settings.optional)


def consult(
    specialist: Specialist, engine: Engine, context: Context, tree: SourceTree, site: Site, cache: Cache
) -> Run:
    blank = blank_run(specialist, engine)
    identity = (engine.name, dataclasses.replace(engine.settings, timeout=1, optional=False))
    runs: list[Run] = []
    try:
        brief = brief_for(specialist, context, engine.max_prompt_chars)
        known = {section: cache.get(identity, brief.task, section.text) for section in brief.sections}
        runs += [
            Run(blank.reviewer, blank.engine, findings=findings) for findings in known.values() if findings
        ]
        for prompt, sections in brief.prompts(
            section for section, findings in known.items() if findings is None
        ):
            done = engine.ask(prompt, ANSWER_SCHEMA, site)
            # Gemini prints its fatal errors, as JSON, on standard error.
            answer = read_output(
                done.stdout.strip() or done.stderr, Source(Locator(tree), specialist.name), "review"
            )
            runs.append(judged(relabelled(folded(answer, blank), engine=blank.engine), done))
            if runs[-1].status == "ok":
                for section, findings in _by_section(runs[-1].findings, sections).items():
                    cache.put(findings, identity, brief.task, section.text)
            elif not runs[-1].findings:
                break  # An engine that is down would take its whole timeout for each further part.
    except RevsynthError as error:
        runs.append(failed(blank, str(error)))
    return folded(runs, blank)


def _by_section(findings: Sequence[Finding], sections: list[Section]) -> dict[Section, tuple[Finding, ...]]:
    """A finding about none of the files goes with the first."""
    by_path = {section.path: section for section in sections}
    return {
        section: tuple(each for each in findings if by_path.get(each.file or "", sections[0]) is section)
        for section in sections
    }
