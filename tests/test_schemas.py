import json
import tomllib

import jsonschema
import pytest

import revsynth
from scripts.schemas import FOLDER, schemas
from tests.support import DATA, PROJECT


def validate(instance, name):
    jsonschema.validate(instance, json.loads((FOLDER / name).read_text()))


def test_the_schemas_match_the_types():
    assert {path.name: path.read_text() for path in FOLDER.iterdir()} == schemas(), "run make schemas"


def test_the_json_report_fits_its_schema():
    shop = PROJECT / "examples/shop"
    review = revsynth.merge(PROJECT / "examples/reviews", root=shop, min_severity="medium")
    validate(json.loads(revsynth.render(review, "json", root=shop)), "report.json")


def test_a_sample_review_fits_its_schema():
    validate(json.loads((PROJECT / "examples/reviews/claude.json").read_text()), "input-review.json")


def test_the_configuration_schema_takes_every_key_and_no_other():
    validate(tomllib.loads((DATA / "stored/v1/revsynth.toml").read_text()), "configuration.json")
    with pytest.raises(jsonschema.ValidationError):
        validate({"fail_on": "high"}, "configuration.json")
