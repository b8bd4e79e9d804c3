"""A file that a real compiler's build leaves out is named, and keeps its baseline entries."""

import pytest

from tests.support import PROJECT

WARNING = "not reviewed (left out of the build): "
BROKEN = "package shop\n\nvar Price int = missing\n"
TAGGED = "//go:build slow\n\npackage shop\n"
CRATE = '[package]\nname = "my-shop"\nversion = "0.1.0"\nedition = "2021"\n[features]\nextra = []\n'


@pytest.fixture
def module(repo, programs, monkeypatch):
    programs.link("go")
    monkeypatch.setenv("GOCACHE", str(PROJECT / ".tools/gocache"))
    repo.write("api/go.mod", "module example.com/shop\n\ngo 1.21\n")
    repo.write("api/shop.go", "package shop\n")
    repo.write("api/old_plan9.go", "package shop\n")
    repo.commit()
    return repo


def unread(repo, *arguments):
    result = repo.run("check", *arguments)
    assert "cannot tell" not in result.stderr
    return "".join(line.partition(WARNING)[2] for line in result.stderr.splitlines())


def test_a_changed_go_file_for_another_platform_is_named(module):
    module.write("api/shop_test.go", "package shop_test\n")
    module.write("api/price_windows.go", BROKEN)
    module.write("api/only/price_windows.go", BROKEN)
    module.git("add", ".")
    module.write("api/shop.go", "package shop // This is not staged.\n")
    for flags in ([], [], ["--no-cache"]):
        assert unread(module, "--staged", *flags) == "api/only/price_windows.go, api/price_windows.go"


def test_a_file_that_another_reviewer_reads_is_not_named(module, programs):
    programs.script("house", "")
    module.write("revsynth.toml", '[reviewers.govet]\n[reviewers.house]\ncommand = ["house", "{files}"]\n')
    module.write("api/price_windows.go", BROKEN)
    assert unread(module) == ""


@pytest.mark.parametrize(
    ("linter", "arguments", "settings"),
    [
        ("govet", ["-tags", "slow"], {}),
        ("staticcheck", ["-tags=other,slow"], {}),
        ("golangci-lint", ["--build-tags=slow"], {}),
        ("golangci-lint", [], {".golangci.yml": 'version: "2"\nrun:\n  build-tags:\n    - slow\n'}),
        ("golangci-lint", [], {".golangci.toml": 'version = "2"\nrun.build-tags = ["slow"]\n'}),
        ("golangci-lint", [], {".golangci.json": '{\n\t"version": "2",\n\t"run": {"build-tags": ["slow"]}}'}),
    ],
)
def test_a_linters_build_tags_count(module, programs, linter, arguments, settings):
    programs.link(*{linter} - {"govet"})
    module.write("revsynth.toml", f"[reviewers.{linter}]\nargs = {arguments}\n")
    for name, text in settings.items():
        module.write(f"api/{name}", text)
    module.write("api/slow.go", TAGGED)
    module.write("api/rare.go", TAGGED.replace("slow", "rare"))
    assert unread(module) == "api/rare.go"
    module.write("api/slow.go", f"//go:build slow\n\n{BROKEN}")
    assert {each["file"] for each in module.report("check", code=1)["findings"]} == {"api/slow.go"}


def test_the_baseline_keeps_what_this_build_cannot_judge(module, monkeypatch):
    module.write("api/slow.go", TAGGED + "\nfunc Same(n int) int {\n\tn = n\n\treturn n\n}\n")
    module.commit()
    for flags in ("-tags=slow", ""):
        monkeypatch.setenv("GOFLAGS", flags)
        module.run("baseline")
    monkeypatch.setenv("GOFLAGS", "-tags=slow")
    report = module.report("check", "--all")
    assert (report["findings"], [each["reason"] for each in report["hidden"]]) == ([], ["baseline"])


def test_a_build_that_cannot_be_listed_is_a_warning(repo, programs):
    programs.script("go", "import sys\nif 'list' in sys.argv: sys.exit('no such command')")
    repo.write("go.mod", "module example.com/shop\n")
    repo.write("shop.go", "package shop\n")
    result = repo.run("check", "--all")
    assert "cannot tell which files the build of govet leaves out: no such command" in result.stderr


def test_rust_files_that_no_built_module_declares_are_named(repo, programs):
    programs.link("cargo-clippy", "cargo", "rustc", "clippy-driver", "cc", "ld")
    repo.write("core/Cargo.toml", CRATE)
    repo.commit()
    modules = 'mod cart;\n#[cfg(feature = "extra")]\nmod extra;\n#[path = "../old one.rs"]\nmod old;\n'
    repo.write("core/src/lib.rs", modules)
    repo.write("core/build.rs", "fn main() {}\n")
    for name in ("src/cart.rs", "src/extra.rs", "src/forgotten.rs", "old one.rs", "tests/library.rs"):
        repo.write(f"core/{name}", "\n")
    repo.git("add", ".")
    repo.write("core/src/cart.rs", "// This is not staged.\n")
    for _ in range(2):
        assert unread(repo, "--staged") == "core/src/extra.rs, core/src/forgotten.rs"
    assert not (repo.root / "core/Cargo.lock").exists()
