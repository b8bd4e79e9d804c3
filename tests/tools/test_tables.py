from collections import defaultdict

import pytest

from revsynth.matching.concepts import vocabulary
from revsynth.tools.rules.table import TABLES, table_of, tools
from scripts.rules.build import CURATED, Language

RULES = {f"{tool}/{name}": rule for tool in tools() for name, rule in table_of(tool).rules.items()}


@pytest.mark.parametrize("path", CURATED, ids=lambda path: path.stem)
def test_the_tables_are_what_the_script_writes(path):
    language = Language(path)
    for tool in language.tools:
        assert language.table(tool) == (TABLES / f"{tool}.json").read_text(encoding="utf-8"), tool


def edited(tmp_path, old, new):
    [source] = [path for path in CURATED if path.stem == "python"]
    (tmp_path / "python.toml").write_text(
        source.read_text(encoding="utf-8").replace(old, new), encoding="utf-8"
    )
    return tmp_path / "python.toml"


@pytest.mark.parametrize(
    ("new", "complaint"),
    [
        ("ruff/F822 ruff/F821 ", "would change kind"),
        ("ruff/F8222 ", "no tool lists ruff/F8222"),
    ],
)
def test_the_script_refuses_a_typo_or_a_change_of_kind(tmp_path, new, complaint):
    with pytest.raises(SystemExit, match=complaint):
        Language(edited(tmp_path, '"ruff/F822 ', f'"{new}'))


def test_a_kind_outlasts_a_new_first_rule(tmp_path):
    language = Language(edited(tmp_path, '"ruff/F821 pylint/undefined-variable', '"pylint/E0602 ruff/F821'))
    assert '"E0602":{"kind":"ruff/F821"' in language.table("pylint")


def test_kinds_are_rules_of_their_own_kind():
    kinds = {kind for rule in RULES.values() for kind in (rule.kind, *rule.overlaps)}
    assert {kind for kind in kinds if RULES[kind].kind != kind} == set()


def test_a_kind_has_one_topic_whichever_linter_speaks():
    topics = defaultdict(set)
    for rule in RULES.values():
        topics[rule.kind].add((rule.concept, rule.cwes, rule.nature))
    assert {kind for kind, found in topics.items() if len(found) > 1} == set()


def test_every_concept_is_in_the_vocabulary():
    assert {rule.concept for rule in RULES.values() if rule.concept} <= vocabulary().keys()


def test_style_is_low_and_whatever_is_higher_outranks_it():
    families = [family for tool in tools() for family in table_of(tool).families]
    for rating in (*RULES.values(), *families):
        assert rating.nature != "style" or rating.severity == "low", rating
        assert rating.severity == "low" or (rating.confidence or 0.7) > 0.5, rating
