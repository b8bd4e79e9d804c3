"""One specialist's review on one engine. Only the parts of the change that it has not seen are asked about."""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from revsynth.ai.context import Context
from revsynth.ai.engines import Engine
from revsynth.ai.prompt import ANSWER_SCHEMA, Section, brief_for
from revsynth.ai.specialists import Specialist
from revsynth.converters.reading import read_output, relabelled
from revsynth.errors import RevsynthError
from revsynth.model import Finding, Run
from revsynth.reviewers.outcome import combine_runs, with_exit_status
from revsynth.reviewers.runner import Runner
from revsynth.source.locator import Locator
from revsynth.source.secrets import unmasked_part
from revsynth.source.snippets import MASK
from revsynth.source.tree import SourceTree
from revsynth.store.cache import Cache
from revsynth.tools.base.output import InputSource, failed


def blank_run(specialist: Specialist, engine: Engine) -> Run:
    return Run(specialist.name, engine.name.lower(), optional=engine.settings.optional)


def ask_specialist(
    specialist: Specialist, engine: Engine, context: Context, tree: SourceTree, runner: Runner, cache: Cache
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
            done = engine.ask(prompt, ANSWER_SCHEMA, runner)
            # Gemini prints its fatal errors, as JSON, on standard error.
            answer = read_output(
                done.stdout.strip() or done.stderr, InputSource(Locator(tree), specialist.name), "review"
            )
            runs.append(with_exit_status(relabelled(combine_runs(answer, blank), engine=blank.engine), done))
            if runs[-1].status == "ok":
                for section, findings in _by_section(runs[-1].findings, sections).items():
                    cache.put(findings, identity, brief.task, section.text)
            elif not runs[-1].findings:
                break  # An engine that is down would take its whole timeout for each further part.
    except RevsynthError as error:
        runs.append(failed(blank, str(error)))
    return _without_masked_code(context.secrets.mask_run(combine_runs(runs, blank)))


def _without_masked_code(run: Run) -> Run:
    """A model copies the masks in its prompt. Such a quote is not in the source, and such a fix would break it."""
    findings = (
        replace(
            finding,
            quote=finding.quote and unmasked_part(finding.quote),
            fix_code=None if MASK in (finding.fix_code or "") else finding.fix_code,
        )
        for finding in run.findings
    )
    return replace(run, findings=tuple(findings))


def _by_section(findings: Sequence[Finding], sections: list[Section]) -> dict[Section, tuple[Finding, ...]]:
    """A finding about none of the files goes with the first."""
    by_path = {section.path: section for section in sections}
    return {
        section: tuple(each for each in findings if by_path.get(each.file or "", sections[0]) is section)
        for section in sections
    }
