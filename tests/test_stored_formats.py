"""Files that a release wrote must open, whole, in every later one. Never edit those under data/stored."""

import json
import re
import shutil

import msgspec
import pytest

import revsynth
from revsynth.config import load_config
from revsynth.model import Finding
from tests.support import DATA, Workspace

V1 = DATA / "stored/v1"


def stored_members(name):
    for run in json.loads((V1 / name).read_text())["runs"]:
        entries = [result["properties"]["revsynth"] for result in run["results"]]
        for entry in entries + run["properties"]["revsynth"]["hidden"]:
            yield from entry["members"]


def test_every_setting_of_version_1_is_read():
    config = load_config(V1)
    assert (config.fail_on, config.engines["local"].api_key_env) == ("critical", "KEY")
    assert config.rules["house-rules/H1"].same_as == "ruff/S608"


@pytest.mark.parametrize("name", ["merged.sarif", "converted.sarif"])
def test_sarif_of_version_1_gives_back_every_field_of_every_finding(name):
    # What rules mean may improve, and later releases record more.
    fields = {key for member in stored_members(name) for key in member} - {"severity", "confidence"}

    def unrated(member):
        text = json.dumps(
            {key: member[key] for key in member.keys() & fields}, sort_keys=True, ensure_ascii=False
        )
        return re.sub("change-me|•+", "the secret", text)

    read = [json.loads(msgspec.json.encode(each)) for each in revsynth.merge(V1 / name, root=V1).findings()]
    assert sorted(map(unrated, read)) == sorted(map(unrated, stored_members(name)))


def test_no_field_of_version_1_is_renamed_or_removed():
    assert {key for member in stored_members("merged.sarif") for key in member} <= set(
        Finding.__struct_encode_fields__
    )


def test_a_baseline_of_version_1_still_hides_its_issues_and_survives_a_rewrite(tmp_path):
    work = Workspace(shutil.copytree(V1, tmp_path / "project"))
    before = json.loads(work.read("revsynth-baseline.json"))
    report = work.report("merge", "merged.sarif", "--allow-failures")
    reasons = [entry["reason"] for entry in report["hidden"]]
    assert (reasons.count("dismissed"), reasons.count("baseline")) == (
        len(before["dismissed"]),
        len(before["accepted"]),
    )

    work.run("dismiss", report["findings"][0]["fingerprint"], "merged.sarif", "--reason", "Known")
    after = json.loads(work.read("revsynth-baseline.json"))
    assert after["accepted"] == [*before["accepted"], "end"]
    assert before["dismissed"][0] in after["dismissed"]


def test_sarif_of_a_later_version_is_refused(work):
    later = (V1 / "merged.sarif").read_text().replace('"version":1', '"version":2')
    assert "upgrade revsynth" in work.run("merge", work.write("later.sarif", later), code=2).stderr
