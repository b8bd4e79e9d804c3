"""Compilers' and build tools' logs. The lines of Clang, Kotlin and MSBuild follow their documentation."""

import pytest

from tests.converters.reading import finding_of, findings_of, run_of, runs_of
from tests.support import DATA

WARNING = "a.c:3:9: warning: unused variable 'spare' [-Wunused-variable]\n"


def recorded(name):
    return (DATA / "scanners" / name).read_bytes()


def rows(findings):
    return [(each.file, each.line, each.severity, each.rule) for each in findings]


def test_recursive_make_and_gcc(work):
    for name in (
        "net/util.c",
        "net/util.h",
        "net/t.cpp",
        "net/link.c",
        "disk/util.c",
        "disk/util.h",
        "util.c",
    ):
        work.write(name, "")
    found = findings_of(recorded("make.log"), stem="build", root=work.root)
    assert rows(found) == [
        ("net/util.c", 5, "medium", "-Wformat"),
        ("net/util.c", 6, "medium", "-Wint-conversion"),
        ("net/util.c", 4, "medium", "-Wunused-variable"),
        ("net/util.h", 1, "medium", "-Wunused-function"),
        ("net/t.cpp", 4, "high", None),
        ("net/link.c", None, "high", None),
        ("disk/util.c", 5, "high", "-Wformat"),
        ("disk/util.c", 6, "high", "-Wint-conversion"),
        ("disk/util.c", 4, "high", "-Wunused-variable"),
        ("disk/util.h", 1, "high", "-Wunused-function"),
    ]
    assert [(note.file, note.line) for note in found[1].related] == [("net/util.h", 2)]


def test_a_warning_inside_a_macro_is_where_the_macro_is_used():
    notes = "a.h:8:1: note: in expansion of macro 'INNER'\nb.c:20:5: note: in expansion of macro 'OUTER'\n"
    finding = finding_of(WARNING + notes)
    assert (finding.file, finding.line, finding.column) == ("b.c", 20, 5)
    assert [(note.file, note.line) for note in finding.related] == [("a.c", 3), ("a.h", 8)]
    others = "a.h:2:1: note: expected 'void *'\nb.c:9:5: note: in expansion of macro 'OUTER'\n"
    assert finding_of(WARNING + notes + others).line == 20


def test_parallel_make_takes_the_open_folder_that_has_the_file(work):
    work.write("net/a.c", "")
    work.write("other/a.c", "")
    log = "make[1]: Entering directory '/ci/net'\nmake[1]: Entering directory '/ci/disk'\n" + WARNING
    assert finding_of(log, root=work.root).file == "net/a.c"


def test_javac_and_maven_give_the_same_errors():
    javac, maven = (findings_of(recorded(name)) for name in ("javac.log", "mvn.log"))
    assert [each.rule for each in javac] == ["rawtypes", "rawtypes", None, None, "rawtypes", "deprecation"]
    assert [each.severity for each in maven] == ["medium", "high", "high", "high", "high"]
    assert maven[1] == maven[3]
    for finding in (javac[2], maven[1]):
        assert finding.description.startswith("cannot find symbol\nsymbol: variable totl\n")


def test_cargo_in_both_formats():
    long, short = (findings_of(recorded(name)) for name in ("cargo.log", "cargo-short.log"))
    errors = [("src/lib.rs", 4, "high", "E0425"), ("src/lib.rs", 3, "high", "E0308")]
    assert rows(long) == [*errors, ("src/lib.rs", 1, "medium", "unused_variables")]
    assert rows(short) == [*errors, ("src/lib.rs", 1, "medium", None)]
    assert [note.message for note in long[1].related] == ["function defined here"]


def test_a_lint_that_is_named_only_once_keeps_its_name():
    assert [each.rule for each in findings_of(recorded("clippy.log"))] == [
        *("unused_variables", "unused_variables", "dead_code", "clippy::needless_return", "clippy::eq_op")
    ]


@pytest.mark.parametrize(
    ("line", "tool", "row"),
    [
        (
            "a.m:3:5:{3:1-3:4}: error: No [-Werror,-Wfoo,2]\n1 error generated.",
            "clang",
            ("a.m", 3, "high", "-Wfoo"),
        ),
        ("e: file:///p/A.kt:4:12 No", "kotlin", ("/p/A.kt", 4, "high", None)),
        (r"w: C:\p\A.kt: (4, 12): No", "kotlin", ("C:/p/A.kt", 4, "medium", None)),
        ("[ERROR] /p/A.kt: (4, 12) No", "kotlin", ("/p/A.kt", 4, "high", None)),
        ("[WARNING] /C:/p/A.java:[3] [unchecked] No", "javac", ("C:/p/A.java", 3, "medium", "unchecked")),
        ("    [javac] /p/A.java:3: error: No", "javac", ("/p/A.java", 3, "high", None)),
        (r"1>c:\p\a.cpp(12) : warning C4101: No", "msbuild", ("c:/p/a.cpp", 12, "medium", "C4101")),
        (
            r"  S\P.cs(3,5,3,9): error CS0103: No [D:\p\a.csproj]",
            "msbuild",
            ("D:/p/S/P.cs", 3, "high", "CS0103"),
        ),
        (
            r"C:\Kits (x86)\x.h(3): fatal error C1083: No",
            "msbuild",
            ("C:/Kits (x86)/x.h", 3, "high", "C1083"),
        ),
        ("LINK : fatal error LNK1104: No", "msbuild", (None, None, "high", "LNK1104")),
        ("cl : Command line warning D9002 : No", "msbuild", (None, None, "medium", "D9002")),
        (
            "[/p/a.go:12-14] - G104 (CWE-703): No (Confidence: HIGH, Severity: LOW)",
            "gosec",
            ("/p/a.go", 12, "low", "G104"),
        ),
        ("/p/A.php:12:No [identifier=a.b]", "phpstan", ("/p/A.php", 12, "medium", "a.b")),
        ("H C NP: No  At B.java:[line 12]", "spotbugs", ("B.java", 12, "high", None)),
        ("2031-05-06T07:08:09.1234567Z a.c:3:1: error: No", "gcc", ("a.c", 3, "high", None)),
        (
            "a.c:3:1: error: No [\x1b]8;;https://a.example\x07-Wfoo\x1b]8;;\x07]",
            "gcc",
            ("a.c", 3, "high", "-Wfoo"),
        ),
        ("Makefile:3: *** No", "log", ("Makefile", 3, "high", None)),
        ("a.x(3,1): error: No", "log", ("a.x", 3, "high", None)),
        ("a.x:3:1: [error] No", "log", ("a.x", 3, "high", None)),
        ("a.x:3: ERROR No", "log", ("a.x", 3, "high", None)),
        ("[warn] a.x:3:1: No", "log", ("a.x", 3, "medium", None)),
        ("a.x:3 AB12/some-name No", "log", ("a.x", 3, "medium", "AB12")),
        ("error[some-rule]: No\n --> a.x:3:1", "log", ("a.x", 3, "high", "some-rule")),
        ("::error title=T,file=a.x,line=3::No", "log", ("a.x", 3, "high", None)),
    ],
)
def test_layouts(line, tool, row):
    finding = finding_of(line + "\n", stem="log")
    assert (finding.tool, finding.description, *rows([finding])) == (tool, "No", row)


def test_a_level_is_not_the_first_word_of_a_sentence():
    finding = finding_of("a.x:3:1: error strings should not be capitalised\n")
    assert (finding.severity, finding.description) == ("medium", "error strings should not be capitalised")


def test_each_tool_in_a_log_has_its_own_run():
    log = WARNING + "e: file:///p/A.kt:4:12 No\na.py:1: error: No  [misc]\n"
    assert sorted((run.reviewer, len(run.findings)) for run in runs_of(log)) == [
        ("gcc", 1),
        ("kotlin", 1),
        ("mypy", 1),
    ]


@pytest.mark.parametrize(
    "line",
    [
        "gcc: error: b.c: No such file or directory",
        "[ERROR] Failed to execute goal: there are test failures",
        '"b.c", line 3: Warning: #177-D: unused',
        "b.f90:3:5:",
        "CMake Error at a.cmake:4 (find_package):",
        "make: *** [Makefile:4: all] Error 1",
    ],
)
def test_a_line_that_was_not_understood_makes_the_run_partial(line):
    run = run_of(f"{WARNING}{line}\n")
    assert (run.status, len(run.findings)) == ("partial", 1)
    assert line in run.reason


@pytest.mark.parametrize(
    "line",
    [
        "gcc -Werror -c error.c",
        '    5 | puts("error: no");',
        "Tests run: 3, Errors: 0",
        "Compiling thiserror v2.0",
    ],
)
def test_a_line_that_only_has_the_word_does_not(line):
    assert run_of(f"{WARNING}{line}\n").status == "ok"


@pytest.mark.parametrize(
    "log",
    [
        "[WARNING] Using platform encoding\n[INFO] BUILD SUCCESS\n",
        "Build succeeded.\n    0 Warning(s)\n    0 Error(s)\n",
        "    Finished `dev` profile [unoptimized] target(s) in 0.2s\n",
    ],
)
def test_a_build_that_says_it_succeeded_is_clean_unless_it_has_unread_findings(log):
    assert findings_of(log) == ()
    assert run_of("1. WARNING in /p/A.java (at line 3)\n" + log).status == "failed"
