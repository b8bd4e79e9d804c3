"""How soon an editor has its diagnostics, with 10,000 findings loaded: after an edit, and after a reload.

Both are timed from the editor's side of a real `revsynth lsp`, from its message to the last diagnostic.
"""

import statistics
import tempfile
import time

from tests.lsp.editor import Editor, lines
from tests.support import Workspace, sarif_log, sarif_result

FINDINGS = 10_000
LINES_PER_FINDING = 5
EDITS, RELOADS = 21, 5


def source(findings):
    return "".join(f"value_{n} = compute({n})\n" for n in range(findings * LINES_PER_FINDING))


def write_report(work, name, files, version):
    """Every message differs between versions, so that a reload has to publish every file."""
    results = [
        sarif_result(
            f"Problem {n} of version {version}", f"m{n % files}.py", n // files * LINES_PER_FINDING + 1
        )
        for n in range(FINDINGS)
    ]
    work.run("merge", work.write("scan.sarif", sarif_log(*results)), "--format", "sarif", "-o", name)


def timed(editor, publications, action, *arguments, **options):
    target, started = editor.publications + publications, time.perf_counter()
    action(*arguments, **options)
    editor.until(lambda: editor.publications >= target)
    return time.perf_counter() - started


def measure(work, files):
    text = source(FINDINGS // files)
    app, *_ = [work.root / work.write(f"m{n}.py", text) for n in range(files)]
    reports = ["first.sarif", "second.sarif"]
    for version, name in enumerate(reports):
        write_report(work, name, files, version)
    with Editor() as editor:
        timed(editor, files, editor.add_folder, work.root, reports=reports[:1])
        # A change of settings is noticed at once, so the wait for the next poll is not counted.
        reloads = [
            timed(editor, files, editor.configure, work.root, reports=[reports[n % 2]])
            for n in range(1, RELOADS + 1)
        ]
        timed(editor, 1, editor.open, app)
        edits = [timed(editor, 1, editor.type, app, "\n" * n + text) for n in range(1, EDITS + 1)]
        assert lines(editor.marks(app))[0] == EDITS
    return statistics.median(edits), statistics.median(reloads)


def main():
    print(f"| {FINDINGS:,} findings in | Edit | Full reload | Ratio |\n|---|---|---|---|")
    for files in (100, 1):
        with tempfile.TemporaryDirectory() as folder:
            edit, reload = measure(Workspace(folder), files)
        shape = f"{files} x {FINDINGS // files * LINES_PER_FINDING:,} lines"
        print(f"| {shape} | {edit * 1000:.1f} ms | {reload * 1000:,.0f} ms | 1 to {reload / edit:.0f} |")


if __name__ == "__main__":
    main()
