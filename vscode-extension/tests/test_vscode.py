import json
import re
import subprocess
import sys

from playwright.sync_api import expect

from tests.lsp.samples import notebook, review
from tests.support import BIN, PROJECT, claim


def shoot(page, name):
    page.screenshot(path=PROJECT / f".tools/screenshots/{name}.png")


def run(page, command):
    page.keyboard.press("F1")
    page.locator(".quick-input-box input").fill(f">{command}")
    page.locator(".quick-input-list .monaco-list-row", has_text=command).first.click()


def open_view(page):
    page.locator(".activitybar").get_by_role("tab", name=re.compile("^revsynth")).click()
    return page.locator(".sidebar .customview-tree .monaco-list-row")


def count(page):
    return page.locator(".statusbar-item", has_text=re.compile(r"\d+ issues?"))


def position(page):
    return page.locator("[id='status.editor.selection']")


def toast(page, words):
    return page.locator(".notification-toast", has_text=words)


def quick_fix(page, title):
    expect(
        page.locator(".editor-instance [class*='codicon-gutter-lightbulb'], .lightBulbWidget").first
    ).to_be_visible()
    page.keyboard.press("Control+.")
    row = page.locator(".action-widget .monaco-list-row", has_text=title).first
    expect(row).to_be_visible()
    shoot(page, "quick-fix")
    # The menu ignores the mouse until it has moved.
    row.hover(force=True)
    page.mouse.move(row.bounding_box()["x"] + 40, row.bounding_box()["y"] + 8)
    row.click()


def save(page):
    expect(page.locator(".tab.dirty")).to_have_count(1)
    page.keyboard.press("Control+S")
    expect(page.locator(".tab.dirty")).to_have_count(0)


def is_in_sight(page, row, pattern):
    words, side = (
        row.get_by_text(re.compile(pattern)).bounding_box(),
        page.locator(".part.sidebar").bounding_box(),
    )
    return words["x"] + words["width"] < side["x"] + side["width"] - 20


def marked_text(page):
    """The text that the first error's squiggle covers."""
    mark = page.locator(".squiggly-error").first.bounding_box()
    return page.evaluate(
        """({x, y, width, height}) => {
            const [from, to] = [x + 1, x + width - 1].map((at) => document.caretRangeFromPoint(at, y + height / 2));
            from.setEnd(to.startContainer, to.startOffset);
            return from.toString();
        }""",
        mark,
    )


def widen_sidebar(page, width):
    box = page.locator(".part.sidebar").bounding_box()
    page.mouse.move(box["x"] + box["width"], 400)
    page.mouse.down()
    page.mouse.move(box["x"] + width, 400, steps=4)
    page.mouse.up()


def lengthen_hover(page):
    box = page.locator(".monaco-resizable-hover:visible").first.bounding_box()
    page.mouse.move(box["x"] + 300, box["y"] + 20, steps=3)
    page.mouse.move(box["x"] + 300, box["y"] + box["height"] - 1, steps=3)
    page.mouse.down()
    page.mouse.move(box["x"] + 300, box["y"] + box["height"] + 60, steps=3)
    page.mouse.up()


def test_findings_are_seen_ranked_fixed_and_dismissed(vscode, shop):
    ranked = shop.report("merge", ".revsynth/findings.sarif")["findings"]
    total = len(ranked)
    with vscode(shop.root, scale=1.5) as page:
        expect(count(page)).to_have_text(f"{total} issues")
        rows = open_view(page)
        expect(rows).to_have_text(
            [re.compile(f"{each['file'].split('/')[-1]}:{each['line']}(?!\\d)") for each in ranked]
        )

        shoot(page, "narrow")
        assert all(is_in_sight(page, row, r"\w+\.py:\d+") for row in rows.all())

        widen_sidebar(page, 560)
        rows.first.click()
        expect(position(page)).to_contain_text("Ln 9,")
        expect(page.locator(".squiggly-error").first).to_be_attached()
        page.locator(".view-line", has_text="query =").get_by_text("SELECT").hover()
        expect(page.locator(".monaco-hover", has_text="engines agree")).to_contain_text("Why it matters")
        lengthen_hover(page)
        shoot(page, "overview")

        page.keyboard.press("Control+Shift+M")
        problem = page.locator(".markers-panel .monaco-list-row", has_text="SQL injection")
        expect(problem).to_contain_text("revsynth")
        shoot(page, "problems")
        page.keyboard.press("Control+J")

        count(page).click()
        expect(position(page)).to_contain_text(f"Ln {ranked[1]['line']},")

        rows.filter(has_text="imported but unused").click()
        expect(position(page)).to_contain_text("Ln 2,")
        quick_fix(page, "Fix: Remove unused import")
        expect(count(page)).to_have_text(f"{total - 1} issues")
        expect(rows.first).to_contain_text("accounts.py:8")
        save(page)
        assert "import os" not in shop.read("shop/accounts.py")

        rows.filter(has_text="orders.py:5").click()
        expect(page.locator(".tab.active")).to_contain_text("orders.py")
        expect(position(page)).to_contain_text("Ln 5,")
        quick_fix(page, "Dismiss:")
        page.get_by_placeholder("Why is this not a problem?").fill("Baskets are never empty")
        page.keyboard.press("Enter")
        expect(count(page)).to_have_text(f"{total - 2} issues")
        dismissal = json.loads(shop.read("revsynth-baseline.json"))["dismissed"][0]
        assert (dismissal["file"], dismissal["reason"]) == ("shop/orders.py", "Baskets are never empty")

        page.locator(".sidebar").get_by_role("button", name="Group by File").click()
        expect(rows).to_have_count(total)
        expect(rows.first).to_have_attribute("aria-expanded", "true")

        rows.nth(1).hover()
        rows.nth(1).get_by_role("button", name="Explain").click()
        expect(page.locator(".view-lines", has_text=re.compile(r"4\sfindings"))).to_be_visible()
        shoot(page, "explanation")
        run(page, "View: Close All Editors")

        rows.nth(1).click()
        expect(position(page)).to_contain_text("Ln 8,")
        quick_fix(page, "Preview:")
        expect(page.locator(".monaco-diff-editor .line-insert").first).to_be_attached()
        shoot(page, "suggestion")
        page.get_by_role("button", name="Apply Suggestion").click()
        expect(page.locator(".tab")).to_have_text([re.compile(r"^accounts\.py\d*$")])
        expect(rows.filter(has_text="SQL injection")).to_have_count(0)

        shop.write(".vscode/settings.json", {"revsynth.minSeverity": "critical"})
        expect(count(page)).to_have_text("0 issues")
        expect(count(page)).to_have_attribute(
            "aria-label", re.compile(f"{total - 3} below the minimum severity")
        )


def test_a_missing_program_is_explained_and_a_review_runs_once_it_is_there(vscode, shop):
    (shop.root / ".revsynth/findings.sarif").unlink()
    (shop.root / ".venv").rename(shop.root / "elsewhere")
    with vscode(shop.root) as page:
        expect(toast(page, "revsynth was not found")).to_contain_text("pipx install")
        page.get_by_role("treeitem", name="shop", exact=True).click()
        page.get_by_role("treeitem", name="orders.py").click()
        run(page, "Notifications: Clear All Notifications")
        expect(toast(page, "revsynth was not found")).to_have_count(0)
        run(page, "revsynth: Review This File")
        expect(toast(page, "revsynth was not found")).to_contain_text("pipx install")
        rows = open_view(page)
        expect(page.locator(".sidebar")).to_contain_text("was not found")
        shoot(page, "missing")

        (shop.root / "elsewhere").rename(shop.root / ".venv")
        page.locator(".welcome-view").get_by_role("button", name="Try Again").click()
        expect(page.locator(".sidebar")).to_contain_text("Nothing has been reviewed")
        page.locator(".welcome-view").get_by_role("button", name="Review This File").click()
        expect(toast(page, "issues in orders.py")).to_be_visible()
        expect(rows.first).to_contain_text("Undefined name")

        shop.write(".revsynth/findings.sarif", "{")
        expect(page.locator(".sidebar")).to_contain_text("last good findings")
        shoot(page, "broken")
        run(page, "revsynth: Restart Server")
        expect(count(page)).to_have_text("0 issues")


def test_the_workspaces_own_program_only_runs_once_it_is_trusted(vscode, shop):
    shop.write(".vscode/settings.json", {"revsynth.path": str(shop.root / ".venv/bin/revsynth")})
    with vscode(shop.root, trusted=False) as page:
        expect(toast(page, "revsynth was not found on PATH")).to_be_visible()

        page.locator(".statusbar-item", has_text="Restricted Mode").click()
        page.get_by_role("button", name=re.compile(r"^Trust\b")).first.click()

        expect(count(page)).to_be_visible()


def test_a_part_of_a_repository_is_reviewed_while_an_engine_fails(vscode, shop):
    (shop.root / ".revsynth/findings.sarif").unlink()
    (shop.root / ".venv/bin/flake8").symlink_to(BIN / "flake8")
    failing = json.dumps([sys.executable, "-c", "raise SystemExit('out of credit')"])
    shop.write(
        "revsynth.toml", f"[reviewers.ruff]\n[reviewers.flake8]\n[engines.acme]\ncommand = {failing}\n"
    )
    shop.write("backend/pyproject.toml", "[tool.ruff.lint]\nselect = ['F']\n")
    shop.write("backend/auth.py", "# This caches the query.\ntotal = price + 1\n")
    shop.write("backend/sales.ipynb", notebook("# Sales", "total = 1\nprint(totl)"))
    shop.write("backend/.vscode/settings.json", {"revsynth.reports": ["reports"]})
    (shop.root / "backend/reports").mkdir()
    with vscode(shop.root / "backend") as page:
        page.get_by_role("treeitem", name="auth.py").click()
        expect(page.locator(".view-line", has_text="price")).to_be_visible()
        run(page, "revsynth: Review This File")
        expect(toast(page, "acme failed")).to_be_visible()
        expect(page.locator(".squiggly-error")).to_have_count(1)
        assert marked_text(page) == "price"

        count(page).click()
        expect(position(page)).to_contain_text("Ln 2, Col 9")
        rows = open_view(page)
        expect(rows).to_have_text([re.compile("flake8, ruff")])
        expect(page.locator(".sidebar .message:visible")).to_have_text(re.compile("^⚠ acme failed: [^⚠]*$"))
        shoot(page, "failed")

        shop.write("revsynth.toml", "[reviewers.ruff]\n")
        expect(page.locator(".sidebar")).not_to_contain_text("⚠")

        page.keyboard.press("Control+Shift+E")
        page.get_by_role("treeitem", name="sales.ipynb").click()
        expect(page.locator(".notebookOverlay .view-line", has_text="totl")).to_be_visible()
        run(page, "revsynth: Review This File")
        expect(toast(page, "1 issue in sales.ipynb")).to_be_visible()
        expect(page.locator(".notebookOverlay .squiggly-error")).to_have_count(1)
        run(page, "View: Close All Editors")
        open_view(page).filter(has_text="sales.ipynb cell 2:2").click()
        expect(page.locator(".notebookOverlay .monaco-editor.focused .squiggly-error")).to_have_count(1)
        shoot(page, "notebook")
        page.keyboard.press("End")
        page.keyboard.press("ArrowLeft")
        page.keyboard.press("ArrowLeft")
        page.keyboard.type("a")
        expect(count(page)).to_have_text("1 issue")


def test_fixes_change_only_their_own_code_after_a_restart(vscode, shop):
    (shop.root / ".revsynth/findings.sarif").unlink()
    body = 'def first(row):\n    return row["value"]\n'
    shop.write("app.py", f"import os\nimport sys\n\n\n{body}")
    with (shop.root / shop.write("reports/ruff.json", "")).open("w") as report:
        command = [BIN / "ruff", "check", "--isolated", "--select=F401", "--output-format=json", "app.py"]
        subprocess.run(command, cwd=shop.root, stdout=report, check=False)
    guard = 'if row is None:\n        return 0\n    return row["value"]'
    shop.write("reports/claude.json", review(claim("The row may be None", 6, fix_code=guard)))
    shop.write(".vscode/settings.json", {"revsynth.reports": ["reports"]})
    with vscode(shop.root) as page:
        rows = open_view(page)
        rows.filter(has_text="app.py:1").click()
        expect(position(page)).to_contain_text("Ln 1,")
        page.keyboard.press("Home")
        page.keyboard.insert_text("import json\n")
        save(page)
        run(page, "revsynth: Restart Server")
        expect(rows).to_have_count(0)

        for name, line in (("sys", 3), ("os", 2)):
            rows.filter(has_text=f"`{name}`").click()
            expect(position(page)).to_contain_text(f"Ln {line},")
            quick_fix(page, f"Fix: Remove unused import: `{name}`")
            expect(count(page)).to_contain_text(f"{line - 1} issue")
        rows.first.click()
        expect(position(page)).to_contain_text("Ln 5,")
        quick_fix(page, "Preview:")
        page.get_by_role("button", name="Apply Suggestion").click()
        expect(count(page)).to_have_text("0 issues")
        expect(page.locator(".tab")).to_have_count(1)
        save(page)
        assert shop.read("app.py") == f"import json\n\n\ndef first(row):\n    {guard}\n"
