"""What a linter sees of a version that is not in the work tree."""

import os
import random
from pathlib import Path

import pytest

from revsynth.source.tree import SourceTree
from revsynth.source.version import open_version
from tests.reviewers.test_linters import configure


def opened(work, replaced):
    return open_version(SourceTree(work.root), replaced, "staged", is_lasting=True)


def contents(root):
    return {
        Path(folder, name).relative_to(root).as_posix(): Path(folder, name).read_bytes()
        for folder, _, names in os.walk(root, followlinks=True)
        for name in names
        if ".git" not in Path(folder).parts
    }


def test_a_reused_snapshot_always_shows_the_version_and_leaves_the_work_tree_alone(work):
    chance = random.Random(1)
    # `a/b` is sometimes a file and sometimes a folder.
    names = ["top", "a/one", "a/b", "a/b/deep", "c/d/e", "c/two"]

    def any_version():
        files = {name: chance.choice([b"x", b"y"]) for name in names if chance.random() < 0.6}
        return {name: data for name, data in files.items() if name != "a/b" or "a/b/deep" not in files}

    on_disk = {}
    for _ in range(150):
        wanted, before, on_disk = any_version(), on_disk, any_version()
        for name in before.keys() - on_disk.keys():
            (work.root / name).unlink()
        if (work.root / "a/b").is_dir() and "a/b/deep" not in on_disk:
            (work.root / "a/b").rmdir()
        for name, data in on_disk.items():
            if before.get(name) != data:
                work.write(name, data)
        replaced = {name: wanted.get(name) for name in names if wanted.get(name) != on_disk.get(name)}
        with opened(work, replaced) as version:
            version.make_real(chance.sample(names, 1))
            assert contents(version.tree.root) == wanted
        assert contents(work.root) == on_disk


def test_a_lasting_snapshot_keeps_its_path_and_gives_new_times_only_to_new_content(work):
    work.write("src/same.rs", "same")
    work.write("src/edited.rs", "work")

    def times(replaced):
        with opened(work, {"other": b"", **replaced}) as version:
            version.make_real(["src/same.rs"])
            return version.tree.root, [
                (version.tree.root / "src" / n).stat().st_mtime for n in ("same.rs", "edited.rs")
            ]

    roots, stamps = zip(*(times(each) for each in ({}, {"src/edited.rs": b"else"}, {})), strict=True)
    same, edited = zip(*stamps, strict=True)
    assert (len(set(roots)), len(set(same))) == (1, 1)
    assert int(edited[0]) < int(edited[1]) < int(edited[2])


def test_parallel_runs_never_share_a_snapshot(work):
    with opened(work, {"a": b"1"}) as first, opened(work, {"a": b"2"}) as second:
        assert (first.tree.data("a"), second.tree.data("a")) == (b"1", b"2")
        assert first.caches != second.caches


def test_without_a_cache_folder_a_temporary_one_stands_in(work, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(work.root / work.write("a-file", "")))
    with opened(work, {"a": b"1"}) as version:
        assert version.tree.data("a") == b"1"
    assert not version.tree.root.exists()


def test_far_folders_and_secrets_are_linked_and_a_workspaces_packages_lead_into_the_snapshot(work):
    for name in (
        "far/a.js",
        ".env",
        "packages/lib/index.js",
        "node_modules/other/index.js",
        "node_modules/@us/.keep",
    ):
        work.write(name, "work")
    (work.root / "node_modules/@us/lib").symlink_to("../../packages/lib")
    with opened(work, {"packages/lib/index.js": b"staged"}) as version:
        root = version.tree.root
        assert all((root / name).is_symlink() for name in ("far", ".env"))
        assert (root / "node_modules/@us/lib/index.js").read_text() == "staged"
        assert (root / "node_modules/other/index.js").read_text() == "work"


@pytest.mark.parametrize("command", [["tools/lint.py"], ["python", "tools/lint.py", "{files}"]])
def test_a_script_that_finds_the_project_from_its_own_path_sees_the_staged_version(repo, programs, command):
    programs.link("python")
    source = """#!/usr/bin/env python
import pathlib
text = (pathlib.Path(__file__).resolve().parents[1] / "src/a.c").read_text()
print(f"src/a.c:1: it says {text}" if text else "", end="")
"""
    (repo.root / repo.write("tools/lint.py", source)).chmod(0o755)
    configure(repo, own={"command": command})
    repo.write("src/a.c", "")
    repo.commit()
    repo.git("add", repo.write("src/a.c", "staged\n"))
    repo.write("src/a.c", "unstaged\n")
    assert [entry["description"] for entry in repo.report("check", "--staged")["findings"]] == [
        "it says staged"
    ]


def test_a_snapshot_builds_into_a_cache_folder_of_its_own_and_keeps_it(work):
    for name in ("target/CACHEDIR.TAG", ".venv/CACHEDIR.TAG", ".venv/pyvenv.cfg"):
        work.write(name, "work")
    with opened(work, {"a": b"1"}) as version:
        assert (version.tree.root / ".venv").is_symlink()
        (version.tree.root / "target").mkdir()
        (version.tree.root / "target/CACHEDIR.TAG").write_text("snapshot")
    with opened(work, {"a": b"2"}) as version:
        assert (version.tree.data("target/CACHEDIR.TAG"), work.read("target/CACHEDIR.TAG")) == (
            b"snapshot",
            "work",
        )
