"""Redraw the picture in the manual from examples/: python -m tests.reports.html.screenshot"""

import revsynth
from tests.reports.html.browser import chromium
from tests.support import PROJECT

if __name__ == "__main__":
    shop = PROJECT / "examples" / "shop"
    review = revsynth.merge(PROJECT / "examples" / "reviews", root=shop)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 800})
        page.set_content(revsynth.render(review, "html", root=shop))
        page.locator(".issue summary").filter(has_text="disputed").first.click()
        page.locator(".body").wait_for()
        page.mouse.move(0, 0)
        page.screenshot(full_page=True, path=PROJECT / "docs" / "images" / "html-report.png")
