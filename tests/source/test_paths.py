import os

import pytest

from revsynth.source.paths import resolve, unresolved_paths
from revsynth.source.tree import SourceTree, find_root
from tests.converters.reading import finding_of
from tests.support import claim


@pytest.fixture
def root(work):
    for name in ("src/app.py", "lib/app.py", "app.py", "src/caf\u00e9.py", "src/only.py"):
        work.write(name, name)
    return work.root


@pytest.mark.parametrize(
    ("reported", "file"),
    [
        ("./src//app.py", "src/app.py"),
        ("lib/../src/app.py", "src/app.py"),
        (r".\src\app.py", "src/app.py"),
        (r"D:\a\Shop\SRC\App.PY", "src/app.py"),
        (r"\\server\share\lib\app.py", "lib/app.py"),
        ("/github/workspace/src/app.py", "src/app.py"),
        ("../checkout/src/app.py", "src/app.py"),
        ("b/src/app.py", "src/app.py"),
        ("src/cafe\u0301.py", "src/caf\u00e9.py"),
        ("{root}/src/gone.py", "src/gone.py"),
        ("other/app.py", "other/app.py"),
        ("/elsewhere/gone.py", "/elsewhere/gone.py"),
        ("only.py", "src/only.py"),
        ("src/app.py (in context of class Shop)", "src/app.py"),
        ("/usr/src/app/lib/app.py", "lib/app.py"),
        ("/usr/lib/app.py", "/usr/lib/app.py"),
        ("/opt/sdk/include/src/app.py", "/opt/sdk/include/src/app.py"),
        (
            "/ci/.venv/lib/python3.12/site-packages/web/app.py",
            "/ci/.venv/lib/python3.12/site-packages/web/app.py",
        ),
        ("../node_modules/web/lib/app.py", "../node_modules/web/lib/app.py"),
        (r"C:\Program Files (x86)\Kit\lib\app.py", "C:/Program Files (x86)/Kit/lib/app.py"),
        (".", None),
    ],
)
def test_spellings(root, reported, file):
    assert finding_of([claim("Leak", file=reported.format(root=root))], root=root).file == file


def test_a_base_folder_comes_before_the_root(root):
    files = [
        finding_of([claim("Leak", file=name)], root=root, bases=["src"]).file
        for name in ("app.py", "lib/app.py")
    ]
    assert files == ["src/app.py", "lib/app.py"]


def test_a_tail_of_two_files_means_neither(work):
    for name in ("a/org/Dial.java", "b/org/Dial.java", "a/borg/One.java"):
        work.write(name, "")
    paths = ["org/Dial.java", "org/One.java"]
    findings = [finding_of([claim("Leak", file=path)], root=work.root) for path in (*paths, "borg/One.java")]
    assert unresolved_paths(findings, SourceTree(work.root)) == paths


def test_a_library_that_is_here_too_is_found(work):
    work.write("node_modules/web/index.js", "")
    assert resolve(SourceTree(work.root), "/ci/node_modules/web/index.js") == "node_modules/web/index.js"


def test_a_tool_that_ran_above_the_root(work):
    for name in (".git/HEAD", "main.go", "api/main.go"):
        work.write(name, "")
    tree = SourceTree(work.root / "api")
    assert [resolve(tree, path, [".."]) for path in ("api/main.go", "main.go")] == ["main.go", "../main.go"]
    assert resolve(tree, "../main.go") == "../main.go"


def test_nothing_outside_the_root_is_read(root):
    secret = root.parent / "secret.txt"
    secret.write_text("secret")
    (root / "link.txt").symlink_to(secret)
    (root / "up").symlink_to(root.parent)
    os.mkfifo(root / "pipe")
    for path in (str(secret), "../secret.txt", "link.txt", "up/secret.txt", "pipe", "src", "a\0b"):
        assert finding_of([claim("Leak", 1, path)], root=root).code is None
    assert finding_of([claim("Leak", 1, "app.py")], root=root).code == "app.py"


def test_an_exact_name_wins_over_one_in_another_case(work):
    work.write("Notes.py", "")
    work.write("notes.py", "")
    names = sorted(os.listdir(work.root))
    assert [resolve(SourceTree(work.root), name) for name in names] == names


def test_a_submodule_is_its_own_root(work):
    work.write(".git/HEAD", "")
    work.write("vendor/.git", "gitdir: ../.git/modules/vendor")
    assert find_root(work.root / "vendor" / "src") == work.root / "vendor"
