import json
import re

from playwright.sync_api import expect

from tests.support import PROJECT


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
    return page.locator(".statusbar-item", has_text=re.compile(r"\d+ findings?"))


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
    with vscode(shop.root) as page:
        expect(count(page)).to_have_text(f"{total} findings")
        rows = open_view(page)
        expect(rows).to_have_text(
            [re.compile(f"{each['file'].split('/')[-1]}:{each['line']} ") for each in ranked]
        )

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
        expect(count(page)).to_have_text(f"{total - 1} findings")
        expect(rows.first).to_contain_text("accounts.py:8")
        page.keyboard.press("Control+S")
        expect(page.locator(".tab.dirty")).to_have_count(0)
        assert "import os" not in shop.read("shop/accounts.py")

        rows.filter(has_text="orders.py:5").click()
        expect(page.locator(".tab.active")).to_contain_text("orders.py")
        expect(position(page)).to_contain_text("Ln 5,")
        quick_fix(page, "Dismiss:")
        page.get_by_placeholder("Why is this not a problem?").fill("Baskets are never empty")
        page.keyboard.press("Enter")
        expect(count(page)).to_have_text(f"{total - 2} findings")
        [dismissal] = json.loads(shop.read("revsynth-baseline.json"))["dismissed"]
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
        expect(page.locator(".monaco-diff-editor")).to_have_count(0)
        expect(rows.filter(has_text="SQL injection")).to_have_count(0)

        shop.write(".vscode/settings.json", {"revsynth.minSeverity": "critical"})
        expect(count(page)).to_have_text("0 findings")


def test_a_missing_program_is_explained_and_a_review_runs_once_it_is_there(vscode, shop):
    (shop.root / ".revsynth/findings.sarif").unlink()
    (shop.root / ".venv").rename(shop.root / "elsewhere")
    with vscode(shop.root) as page:
        expect(toast(page, "revsynth was not found")).to_contain_text("pipx install")
        page.get_by_role("treeitem", name="shop", exact=True).click()
        page.get_by_role("treeitem", name="orders.py").click()
        rows = open_view(page)
        expect(page.locator(".sidebar")).to_contain_text("was not found")
        shoot(page, "missing")

        (shop.root / "elsewhere").rename(shop.root / ".venv")
        page.locator(".welcome-view").get_by_role("button", name="Try Again").click()
        expect(page.locator(".sidebar")).to_contain_text("Nothing has been reviewed")
        page.locator(".welcome-view").get_by_role("button", name="Review This File").click()
        expect(toast(page, "findings in orders.py")).to_be_visible()
        expect(rows.first).to_contain_text("Undefined name")

        shop.write(".revsynth/findings.sarif", "{")
        expect(page.locator(".sidebar")).to_contain_text("last good findings")
        shoot(page, "broken")
        run(page, "revsynth: Restart Server")
        expect(count(page)).to_have_text("0 findings")


def test_the_workspaces_own_program_only_runs_once_it_is_trusted(vscode, shop):
    shop.write(".vscode/settings.json", {"revsynth.path": str(shop.root / ".venv/bin/revsynth")})
    with vscode(shop.root, trusted=False) as page:
        expect(toast(page, "revsynth was not found on PATH")).to_be_visible()

        run(page, "Manage Workspace Trust")
        page.get_by_role("button", name=re.compile(r"^Trust\b")).first.click()

        expect(count(page)).to_be_visible()
