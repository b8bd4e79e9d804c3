"""Which findings belong to a change, with real git and real ruff."""

import pytest

from tests.support import Workspace

pytestmark = pytest.mark.usefixtures("ruff")

OLD = "import json\n\n\ndef load(text):\n    return json.loads(text)\n\n\nprint(old_fault)\n"
NEW_FAULT = "print(new_fault)\n"


@pytest.fixture
def project(repo):
    repo.write("ruff.toml", 'lint.select = ["F"]')
    repo.write("app.py", OLD)
    repo.commit()
    return repo


def shown(work, *args, **options):
    report = work.report("check", *args, code=None, **options)
    assert all(run["status"] == "ok" for run in report["runs"]), report["runs"]
    return [(entry["file"], entry["line"]) for entry in report["findings"]]


def stage(work, name, content):
    work.write(name, content)
    work.git("add", "--", name)


def test_only_the_new_fault_blocks_and_the_way_forward_is_given(project):
    stage(project, "app.py", NEW_FAULT + OLD)
    done = project.run("check", "--staged", code=1)
    assert "new_fault" in done.stdout
    assert "old_fault" not in done.stdout
    assert "Hidden: 1 outside the change." in done.stdout
    for advice in (
        "Blocked by 1 issue",
        "app.py:1",
        "git add",
        "revsynth explain ",
    ):
        assert advice in done.stderr


def test_a_fault_caused_on_an_untouched_line_is_new(project):
    stage(project, "app.py", OLD.replace("import json\n", ""))
    assert shown(project, "--staged") == [("app.py", 4)]
    assert shown(project, "--staged", "--filter-mode", "added") == []
    assert shown(project, "--staged", "--filter-mode", "file") == [("app.py", 4), ("app.py", 7)]


def test_the_index_is_reviewed_and_nothing_is_touched(project):
    stage(project, "app.py", OLD + NEW_FAULT)
    unstaged = "print(unstaged_fault)\n" + OLD
    project.write("app.py", unstaged)
    status = project.git("status", "--porcelain")
    assert shown(project, "--staged") == [("app.py", 9)]
    assert shown(project) == [("app.py", 1)]
    assert (project.read("app.py"), project.git("status", "--porcelain"), project.git("stash", "list")) == (
        unstaged,
        status,
        "",
    )


def test_the_projects_linter_settings_hold_for_a_partly_staged_file(project):
    stage(project, "pkg/ruff.toml", 'lint.select = ["E711"]')
    stage(project, "pkg/mod.py", "print(undefined == None)\n")
    (project.root / "pkg/mod.py").unlink()
    [entry] = project.report("check", "--staged", code=None)["findings"]
    assert entry["members"][0]["rule"] == "E711"


def test_a_rename_keeps_old_faults_old(project):
    project.git("mv", "app.py", "moved.py")
    assert shown(project, "--staged") == []
    stage(project, "moved.py", OLD + NEW_FAULT)
    assert shown(project, "--staged") == [("moved.py", 9)]


def test_deletions_binaries_links_and_docs_leave_nothing_to_review(project):
    project.git("rm", "--quiet", "app.py")
    project.write("blob.py", b"\0\1\2")
    project.write("README.md", "Hello")
    (project.root / "link.py").symlink_to("/nowhere")
    project.git("add", "--all")
    assert "Nothing to review" in project.run("check", "--staged").stderr


def test_a_first_commit(repo):
    stage(repo, "app.py", NEW_FAULT)
    assert shown(repo, "--staged") == [("app.py", 1)]


@pytest.mark.parametrize(
    "name", ["with space.py", "naïve/日本.py", "-dash.py", "@at.py", 'quo"te.py', "b/a b/[x].py"]
)
def test_awkward_names_under_personal_git_settings(project, name):
    settings = {
        "diff.noprefix": "true",
        "diff.mnemonicPrefix": "true",
        "color.ui": "always",
        "diff.external": "false",
    }
    for key, value in (
        settings | {"diff.context": "0", "diff.renames": "copies", "core.quotePath": "true"}
    ).items():
        project.git("config", key, value)
    stage(project, name, "import os\nprint(os)\n")
    project.commit()
    stage(project, name, "print(os)\n")
    project.write(name, "")
    assert shown(project, "--staged") == [(name, 1)]


def test_from_a_subfolder(project):
    stage(project, "pkg/mod.py", NEW_FAULT)
    assert shown(project, "--staged", cwd="pkg") == shown(project, "mod.py", cwd="pkg") == [("pkg/mod.py", 1)]


def test_in_a_linked_worktree(project, tmp_path):
    project.git("worktree", "add", "--quiet", str(tmp_path / "linked"))
    linked = Workspace(tmp_path / "linked")
    stage(linked, "app.py", OLD + NEW_FAULT)
    assert shown(linked, "--staged") == [("app.py", 9)]


def test_a_submodule_is_its_own_project(project, programs, tmp_path):
    programs.link("basename", "sed", "uname")  # `git submodule` is a shell script.
    outer = Workspace(tmp_path / "outer")
    outer.git("init", "--quiet")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", str(project.root), "inner")
    assert shown(outer, "--staged") == shown(outer, "--all") == []
    inner = Workspace(outer.root / "inner")
    stage(inner, "app.py", OLD + NEW_FAULT)
    assert shown(inner, "--staged") == [("app.py", 9)]


def test_a_branch_is_compared_with_where_it_left(project):
    project.git("switch", "--quiet", "--create", "topic")
    project.write("app.py", OLD + NEW_FAULT)
    project.commit()
    project.git("switch", "--quiet", "main")
    project.write("app.py", OLD.replace("old_fault", "1"))
    project.commit()
    assert shown(project, "--diff", "main...topic") == [("app.py", 9)]
    project.git("switch", "--quiet", "topic")
    project.write("untracked.py", NEW_FAULT)
    assert shown(project, "--diff", "main") == [("app.py", 9), ("untracked.py", 1)]
    assert "git knows no commit 'nope'" in project.run("check", "--diff", "nope", code=2).stderr


def test_a_clean_tree_says_so_and_names_all(project):
    assert "--all" in project.run("check").stderr
    assert shown(project, "--all") == [("app.py", 8)]


def test_outside_git_only_whole_files_can_be_reviewed(work):
    work.write("app.py", NEW_FAULT)
    assert "not in a git repository" in work.run("check", code=2).stderr
    assert shown(work, "--all") == shown(work, ".") == [("app.py", 1)]
