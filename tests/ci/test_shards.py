import json
import sys

from tests.support import sarif_validator

SARIF = ("--fail-on", "never", "--format", "sarif")
# Stands for any reviewer that takes only some files, so that a shard can have none for it.
NOTES = f"""
[reviewers.notes]
command = {json.dumps([sys.executable, "-S", "-c", "print('NOTES.txt:1:1: N1 Out of date')", "{files}"])}
include = ["NOTES.txt"]
"""


def test_three_shards_merged_equal_one_whole_run(shop):
    shop.write("NOTES.txt", "Old\n")
    shop.write("revsynth.toml", shop.read("revsynth.toml") + NOTES)
    shop.commit()
    whole = shop.run("check", "--all", *SARIF).stdout
    counts = []
    for index in (1, 2, 3):
        shop.run("check", "--all", "--shard", f"{index}/3", *SARIF, "-o", f"../shard-{index}.sarif")
        counts.append(len(json.loads(shop.read(f"../shard-{index}.sarif"))["runs"][0]["results"]))
    sarif_validator().validate(json.loads(whole))
    assert "Out of date" in whole
    assert max(counts) < sum(counts) == len(json.loads(whole)["runs"][0]["results"])

    shop.run("merge", "../shard-3.sarif", "../shard-1.sarif", *SARIF, "-o", "../two.sarif")
    assert "ruff lacks shard 2/3" in shop.run("upload", "../two.sarif", "--dry-run", code=2).stderr

    shop.run("merge", "../two.sarif", "../shard-2.sarif", *SARIF, "-o", "../all.sarif")
    assert shop.read("../all.sarif") == whole
    shop.run("upload", "../all.sarif", "--dry-run")
