"""The diff parser, on what git prints."""

import pytest

from revsynth.source.diff import parse_diff


def staged(repo, *options):
    repo.git("add", "--all")
    return parse_diff(repo.git("diff", "--cached", *options))


@pytest.mark.parametrize("name", ["a b/c b/d.py", "é😀.py", 'quo"te\\d\t.py'])
def test_awkward_names(repo, name):
    repo.write(name, "one\n")
    assert {path: change.added for path, change in staged(repo).items()} == {name: [1]}
    repo.commit()
    repo.git("mv", name, f"{name}x")
    assert staged(repo)[f"{name}x"].old_path == name


def test_content_that_looks_like_a_diff(repo):
    repo.write("a.txt", "-- one\nkept")
    repo.commit()
    repo.write("a.txt", "++ b/x\ndiff --git a/x b/x\n@@ -1 +9 @@\n\x0c\nkept")
    assert {path: change.added for path, change in staged(repo).items()} == {"a.txt": [1, 2, 3, 4]}


def test_copies_deletions_and_binary_files(repo):
    repo.write("old.py", "kept\n" * 9)
    repo.write("gone.py", "other\n")
    repo.commit()
    repo.write("a copy.py", "kept\n" * 9 + "new\n")
    repo.write("logo.png", b"\0")
    repo.git("rm", "gone.py")
    change = staged(repo, "--find-copies-harder")
    assert [(c.path, c.old_path, c.is_deleted, c.added) for c in change.values()] == [
        ("a copy.py", "old.py", False, [10]),
        ("gone.py", "gone.py", True, []),
        ("logo.png", None, False, []),
    ]


def test_what_follows_a_hunk_is_not_part_of_it(repo):
    repo.write("a.py", "one\n")
    repo.commit()
    change = parse_diff(repo.git("format-patch", "--root", "--stdout", "HEAD") + "\n+ a remark\n")["a.py"]
    assert (change.added, change.hunks[0].lines) == ([1], ["+one"])
